#include "errands.hpp"
#include "wreckon/ai/harm.hpp"

namespace wreckon::ai::gang {
namespace {

using content::Service;

/// An offer this far away is worth half as much.
constexpr double half_worth_m = 700;
constexpr double least_worth = 0.15;
/// Only the most promising stations as the crow flies are measured by road.
constexpr std::size_t stations_measured = 4;
constexpr double same_stop_m = 60;
constexpr int patrol_turns = 60;
constexpr int ambush_turns = 90;
constexpr double ambush_chance = 0.65;

double discounted(double worth, double distance_m) {
  return worth / (1 + distance_m / half_worth_m);
}

bool just_left(const Gang& gang, Vec2 position) {
  return gang.last_stop && distance(*gang.last_stop, position) < same_stop_m;
}

/// The gang needs what its neediest member needs.
EnumArray<Service, double> needs_of(const GangSituation& seen, const Gang& gang) {
  EnumArray<Service, double> needs;
  for (const Service service : {Service::repair, Service::ammunition}) {
    for (const sim::Car* car : seen.cars) {
      needs[service] = std::max(needs[service], need_of(seen.setting.catalogue, *car, service));
    }
  }
  needs[Service::trade] = gang.members.front().part == Part::trader ? 1 : 0;
  return needs;
}

/// On an endless map each convoy works its way along a bearing of its own.
Vec2 market_for(const GangSituation& seen) {
  const auto& tile = seen.setting.terrain.parts().repeat;
  if (!tile) return seen.leader().position();
  const Vec2 bearing = direction(Dice(seen.seed, 0, seen.leader().id, "bearing").uniform(-pi, pi));
  return seen.leader().position() + Vec2{bearing.x * tile->x, bearing.y * tile->y} / 2;
}

std::optional<Errand> best_ambush(const GangSituation& seen, const Gang& gang) {
  const Vec2 here = seen.leader().position();
  Dice dice = seen.dice("ambush");
  std::optional<Errand> best;
  double most = 0;
  for (const nav::ChokePoint& choke : seen.atlas.roads().choke_points()) {
    const Vec2 shift = seen.setting.terrain.shift_toward(choke.position, here);
    const Vec2 position = choke.position + shift;
    // By taste as well, so that gangs do not all pick one place.
    const double worth = discounted(choke.worth, distance(here, position)) * dice.uniform(0.5, 1);
    if (worth <= most || just_left(gang, position)) continue;
    most = worth;
    best = {.purpose = Purpose::ambush,
            .position = position,
            .turns = ambush_turns,
            .place = choke.place};
    best->place.leg.shift = shift;
  }
  return best;
}

}  // namespace

double need_of(const content::Catalogue& catalogue, const sim::Car& car, Service service) {
  double least = 1;
  if (service == Service::repair) {
    const auto& whole = catalogue.chassis[car.chassis].armour.values;
    for (std::size_t side = 0; side < whole.size(); ++side) {
      if (whole[side] > 0) least = std::min(least, car.armour.values[side] / whole[side]);
    }
    least = std::min({least, car.health.engine, car.health.tyres, car.health.driver});
  } else if (service == Service::ammunition) {
    for (const sim::MountedWeapon& mounted : car.weapons) {
      const content::Weapon& weapon = catalogue.weapons[mounted.weapon];
      if (is_gun(weapon)) {
        least = std::min(least, static_cast<double>(mounted.ammo) / weapon.ammo);
      }
    }
  }
  return 1 - least;
}

std::optional<Errand> best_station(const GangSituation& seen, const Gang& gang) {
  const nav::RoadGraph& graph = seen.atlas.roads();
  const EnumArray<Service, double> needs = needs_of(seen, gang);
  const bool trading = needs[Service::trade] > 0;
  const Vec2 here = seen.leader().position();
  const Vec2 near = trading ? market_for(seen) : here;
  Dice dice = seen.dice("station");

  struct Offer {
    double worth = 0;
    Errand errand;
  };
  std::vector<Offer> offers;
  for (const content::Station& station : seen.atlas.map().stations) {
    const Vec2 stop = station.stop + seen.setting.terrain.shift_toward(station.stop, near);
    double worth = 0;
    for (const Service service : {Service::repair, Service::ammunition}) {
      // Squared, so that a scratch is not worth a detour.
      worth += needs[service] * std::min(needs[service], station.offers[service]);
    }
    if (!just_left(gang, stop)) {
      worth += needs[Service::trade] * station.offers[Service::trade] * dice.uniform(0.4, 1);
    }
    if (worth > 0)
      offers.push_back({worth, {Purpose::station, stop, station.radius_m, station.turns}});
  }
  std::ranges::stable_sort(offers, std::greater{}, [&](const Offer& offer) {
    return discounted(offer.worth, distance(here, offer.errand.position));
  });
  offers.resize(std::min(offers.size(), stations_measured));

  const nav::RoadPlace from = road::place_at(graph, gang.route, gang.route.along_m);
  std::optional<Errand> best;
  double most = trading ? 0 : least_worth;
  for (auto& [worth, errand] : offers) {
    if (discounted(worth, distance(here, errand.position)) <= most) break;
    errand.place = graph.locate(errand.position);
    for (const bool turn : {false, true}) {
      const auto way = graph.distance_by_road(turn ? graph.reversed(from) : from, errand.place);
      const double net = discounted(worth, way.driven_m + (turn ? nav::turning_round_m : 0));
      if (way.missed_m > 0 || net <= most) continue;
      most = net;
      best = errand;
    }
  }
  return best;
}

Errand next_errand(const GangSituation& seen, const Gang& gang) {
  if (const auto station = best_station(seen, gang)) return *station;
  const Part part = gang.members.front().part;
  const auto& destination = seen.atlas.map().wilderness.destination;
  if (part == Part::traveller && destination) {
    return {.purpose = Purpose::destination,
            .position = destination->position,
            .radius_m = destination->radius_m,
            .place = seen.atlas.roads().locate(destination->position)};
  }
  if (part == Part::pirate && seen.dice("errand").chance(ambush_chance)) {
    if (const auto ambush = best_ambush(seen, gang)) return *ambush;
  }
  return {.purpose = Purpose::patrol, .turns = patrol_turns};
}

}  // namespace wreckon::ai::gang
