#include "population.hpp"

#include <utility>

#include "car_building.hpp"
#include "wreckon/core/by_id.hpp"

namespace wreckon::game::wild {
namespace {

constexpr int wreck_lasts_turns = 40;
/// Things vanish this far beyond sight, so that nobody drives back to find a wreck just gone.
constexpr double vanishing_margin_m = 100;

}  // namespace

Band& Population::add_gang(ai::gang::Gang gang) {
  const CarId founder = gang.members.front().car;
  for (const ai::gang::Member& member : gang.members) {
    residents.push_back({member.car, founder, member.part});
  }
  return bands.emplace_back(Band{founder, std::move(gang)});
}

const Resident& Population::resident(CarId car) const {
  return *find_by_id(residents, car, &Resident::car);
}

const Band* Population::band_of(CarId car) const {
  const auto band = std::ranges::lower_bound(bands, resident(car).band, {}, &Band::founder);
  if (band == bands.end()) return nullptr;
  const auto& members = band->gang.members;
  return std::ranges::find(members, car, &ai::gang::Member::car) != members.end() ? &*band
                                                                                  : nullptr;
}

Band* Population::band_of(CarId car) {
  return const_cast<Band*>(std::as_const(*this).band_of(car));
}

TeamId team_for(const MatchContext& context, const content::Entry& entry, content::Role role) {
  return team_named(context,
                    entry.team.value_or(role == content::Role::pirate ? "pirates" : "travellers"));
}

std::vector<sim::Car*> cars_of(const MatchContext& context, const Band& band) {
  std::vector<sim::Car*> cars(band.gang.members.size());
  std::ranges::transform(band.gang.members, cars.begin(), [&](const ai::gang::Member& member) {
    return context.world.find(member.car);
  });
  return cars;
}

double distance_to_travellers(const MatchContext& context, const Population& population,
                              Vec2 point) {
  double least = infinity;
  for (const sim::Car& traveller : population.travellers_in(context)) {
    least = std::min(least, length_squared(traveller.position() - point));
  }
  return std::sqrt(least);
}

void drop_fallen(const MatchContext& context, Population& population, sim::Outcome& outcome) {
  for (Band& band : population.bands) {
    if (!ai::gang::drop_fallen(context.catalogue(), cars_of(context, band), band.gang)) continue;
    const sim::Car& leader = *context.world.find(band.gang.members.front().car);
    outcome.events.push_back(
        {.type = sim::EventType::leader, .t = 1, .car = leader.id, .at = leader.position()});
  }
  std::erase_if(population.bands, [](const Band& band) { return band.gang.members.empty(); });
}

void clear_away(const MatchContext& context, Population& population, sim::Outcome& outcome) {
  const auto unseen = [&](const sim::Car* car) {
    return distance_to_travellers(context, population, car->position()) >
           *context.rules.sight_m + vanishing_margin_m;
  };
  std::vector<CarId> gone;
  for (std::size_t i = population.travellers; i < context.world.cars.size(); ++i) {
    const sim::Car& car = context.world.cars[i];
    if (!car.active() && ++population.residents[i].out_turns > wreck_lasts_turns && unseen(&car)) {
      gone.push_back(car.id);
    }
  }
  std::erase_if(population.bands, [&](const Band& band) {
    if (!band.withdrawing || !std::ranges::all_of(cars_of(context, band), unseen)) return false;
    for (const ai::gang::Member& member : band.gang.members) gone.push_back(member.car);
    return true;
  });
  if (gone.empty()) return;

  std::ranges::sort(gone);
  const auto is_gone = [&](CarId car) { return std::ranges::binary_search(gone, car); };
  std::erase_if(context.world.cars, [&](const sim::Car& car) { return is_gone(car.id); });
  std::erase_if(population.residents, [&](const Resident& own) { return is_gone(own.car); });
  std::erase_if(outcome.tracks, [&](const sim::Track& track) { return is_gone(track.car); });
}

void plan_gangs(const MatchContext& context, Population& population) {
  const sim::Sight sight(context.world, context.rules);
  const std::uint64_t seed = Dice(context.seed, 0, 0, "gangs").next();
  std::vector<CarId> eyes;
  for (Band& band : population.bands) {
    const std::vector<sim::Car*> cars = cars_of(context, band);
    // A dormant gang has no enemy in sight, or it would be awake.
    eyes.clear();
    for (const sim::Car* car : cars) {
      if (!car->dormant) eyes.push_back(car->id);
    }
    ai::gang::plan({context.atlas, context.setting(), cars, sight.from(eyes), seed, context.turn},
                   band.gang);
  }
}

}  // namespace wreckon::game::wild
