#include "errands.hpp"
#include "formation.hpp"
#include "wreckon/ai/harm.hpp"
#include "wreckon/sim/damage.hpp"
#include "wreckon/sim/gunnery.hpp"

// What a gang decides together, once a turn.
namespace wreckon::ai::gang {
namespace {

/// The odds against it at which a gang runs, and those at which it stops running.
constexpr double outmatched_odds = 1.5;
constexpr double rallying_odds = 0.9;
/// An ambush is sprung, and others stand to, when an enemy comes this near.
constexpr double alarm_m = 90;
constexpr int fleeing_turns = 12;
/// Pirates break off a fight that is getting nowhere, and keep away for a while.
constexpr int longest_fight_turns = 90;
constexpr int keeping_away_turns = 30;
/// An errand is dropped if it takes this long, or a visit this long beyond its stay.
constexpr int longest_errand_turns = 600;
constexpr int longest_wait_turns = 45;
constexpr int review_every_turns = 10;
/// An ambush lies this far short of the choke point, facing it.
constexpr double ambush_short_m = 30;
constexpr double searching_radius_m = 30;

struct Odds {
  double ours = 0;
  double theirs = 0;
  const sim::SeenCar* nearest = nullptr;  ///< enemy
  double nearest_m = infinity;
};

Odds odds_of(const GangSituation& seen) {
  const TeamId team = seen.leader().team;
  Odds odds;
  for (const sim::SeenCar* other : seen.view.cars) {
    if (!other->active() || other->team == team) continue;
    odds.theirs += strength_of(seen.setting.catalogue, *other);
    for (const sim::Car* own : seen.cars) {
      const double apart_m = distance(own->position(), other->position());
      if (apart_m < odds.nearest_m)
        std::tie(odds.nearest, odds.nearest_m) = std::pair(other, apart_m);
    }
  }
  if (odds.nearest == nullptr) return odds;
  for (const sim::SeenCar* other : seen.view.cars) {
    if (other->active() && other->team == team) {
      const auto member = std::ranges::find(seen.cars, other->id, &sim::Car::id);
      odds.ours += member != seen.cars.end() ? strength_of(seen.setting.catalogue, **member)
                                             : strength_of(seen.setting.catalogue, *other);
    }
  }
  return odds;
}

bool outmatched(const GangSituation& seen, const Gang& gang, const Odds& odds) {
  if (gang.bold_above) {
    double own = 0;
    for (const sim::Car* car : seen.cars) own += strength_of(seen.setting.catalogue, *car);
    if (own > *gang.bold_above) return false;
  }
  return odds.theirs >
         odds.ours * (gang.activity == Activity::flee ? rallying_odds : outmatched_odds);
}

/// Whether the enemies in sight, or their absence, call for another activity.
Activity reaction(const GangSituation& seen, Gang& gang) {
  const Odds odds = odds_of(seen);
  const bool pirates = gang.members.front().part == Part::pirate;
  const bool alarmed = gang.activity == Activity::fight || gang.activity == Activity::flee;
  if (odds.nearest != nullptr) gang.contact = odds.nearest->position();

  const bool hunting = pirates && gang.activity != Activity::lurk;
  const double notice_m = hunting ? infinity : alarm_m * (alarmed ? 1.5 : 1);
  const bool roused = odds.nearest_m < notice_m;
  const bool fleeable = roused || (odds.nearest != nullptr && !pirates);
  if (fleeable && outmatched(seen, gang, odds)) {
    gang.flee_until_turn = std::max(gang.flee_until_turn, seen.turn + fleeing_turns);
  } else if (gang.activity == Activity::fight &&
             seen.turn - gang.since_turn > longest_fight_turns) {
    gang.flee_until_turn = std::max(gang.flee_until_turn, seen.turn + keeping_away_turns);
  }

  if (seen.turn < gang.flee_until_turn) return Activity::flee;
  if (roused) return Activity::fight;
  return alarmed ? Activity::travel : gang.activity;
}

void begin(const GangSituation& seen, Gang& gang, Activity activity) {
  gang.activity = activity;
  gang.since_turn = seen.turn;
}

void finish_errand(const GangSituation& seen, Gang& gang) {
  if (gang.errand->purpose != Purpose::patrol) gang.last_stop = gang.errand->position;
  gang.errand.reset();
  begin(seen, gang, Activity::travel);
}

/// Returns whether the gang changed its activity.
bool react_to_enemies(const GangSituation& seen, Gang& gang) {
  const Activity before = gang.activity;
  const Activity next = reaction(seen, gang);
  if (next == before) return false;
  begin(seen, gang, next);
  if (before == Activity::lurk) gang.errand.reset();
  if (before == Activity::fight && gang.members.front().part == Part::pirate) {
    gang.errand.reset();
    if (next == Activity::travel) gang.errand = hunt_for(seen.atlas.roads(), gang.contact);
  }
  return true;
}

bool stay_is_over(const GangSituation& seen, const Gang& gang) {
  const Errand& errand = *gang.errand;
  const int turns = seen.turn - gang.since_turn;
  switch (errand.purpose) {
    case Purpose::station:
      return turns > errand.turns + longest_wait_turns ||
             std::ranges::all_of(gang.members, [&](const Member& member) {
               return member.stood_turns >= errand.turns;
             });
    case Purpose::prey:
      return turns > longest_wait_turns || seen.leader().dormant ||
             distance(seen.leader().position(), errand.position) < errand.radius_m;
    case Purpose::destination:
      return false;
    default:
      return turns > errand.turns;
  }
}

/// Returns whether the gang changed its errand.
bool review_errand(const GangSituation& seen, Gang& gang) {
  if (gang.activity != Activity::travel) return false;
  if (gang.errand) {
    const Purpose purpose = gang.errand->purpose;
    const int turns = seen.turn - gang.since_turn;
    if (turns > (purpose == Purpose::patrol ? gang.errand->turns : longest_errand_turns)) {
      finish_errand(seen, gang);
    } else {
      const bool due = turns % review_every_turns == review_every_turns - 1;
      const bool can_wait = purpose != Purpose::station && purpose != Purpose::prey;
      const auto station = due && can_wait ? best_station(seen, gang) : std::nullopt;
      if (station) gang.errand = station;
      return station.has_value();
    }
  }
  gang.errand = next_errand(seen, gang);
  gang.since_turn = seen.turn;
  return true;
}

road::Aim aim_of(const GangSituation& seen, const Gang& gang) {
  using Kind = road::Aim::Kind;
  if (gang.activity == Activity::flee) {
    return {Kind::away, seen.atlas.roads().locate(gang.contact),
            road::stray_chance_of(seen.seed, seen.leader().id)};
  }
  if (!gang.errand || gang.errand->purpose == Purpose::patrol) return {};
  return {Kind::toward, gang.errand->place};
}

/// Starts the visit or the ambush once the errand's place is close. Gives where to slow down for.
std::optional<double> approach(const GangSituation& seen, Gang& gang) {
  if (gang.activity != Activity::travel || gang.errand->purpose == Purpose::patrol) return {};
  const Errand& errand = *gang.errand;
  const bool ambush = errand.purpose == Purpose::ambush;
  if (gang.route.cut_off) {
    if (ambush) gang.errand = {.purpose = Purpose::patrol, .turns = review_every_turns};
    begin(seen, gang, ambush ? Activity::travel : Activity::visit);
    return {};
  }
  auto stop_m = road::passes(seen.atlas.roads(), gang.route, errand.place);
  // The route may reach past the horizon or not, as the roads happen to be cut.
  if (!stop_m || *stop_m > gang.route.along_m + road::horizon_m(seen.leader().speed())) return {};

  // A gang that needs only to pass through somewhere does not slow down for it.
  const bool on_the_way =
      errand.purpose != Purpose::station && !ambush &&
      distance(seen.atlas.roads().at(errand.place).position, errand.position) < errand.radius_m / 2;
  constexpr double pulling_over_m = 35;
  constexpr double turning_off_m = 15;
  if (ambush) *stop_m -= ambush_short_m;
  const double left_m = *stop_m - gang.route.along_m;
  if (on_the_way) {
    if (left_m < 0) finish_errand(seen, gang);
    return {};
  }
  if (left_m < (ambush ? pulling_over_m : turning_off_m)) {
    begin(seen, gang, ambush ? Activity::lurk : Activity::visit);
    if (ambush) gang.route.along_m += std::max(left_m, pulling_over_m / 2);
  }
  return stop_m;
}

}  // namespace

Errand hunt_for(const nav::RoadGraph& graph, Vec2 prey) {
  return {.purpose = Purpose::prey,
          .position = prey,
          .radius_m = searching_radius_m,
          .place = graph.locate(prey)};
}

static double strength_with(const content::Catalogue& catalogue, const sim::SeenCar& car,
                            std::span<const sim::MountedWeapon> weapons) {
  // Lanchester's square law: the root of how much a car can take times how much it deals.
  constexpr double ramming_damage_per_kg = 0.001;
  const content::Driver& driver = catalogue.drivers[car.driver];
  double toughness = 0;
  for (const auto side : {sim::Side::front, sim::Side::left, sim::Side::rear, sim::Side::right}) {
    toughness += sim::points_to_wreck(catalogue, car, side);
  }
  double damage = ramming_damage_per_kg * catalogue.chassis[car.chassis].mass_kg;
  for (const sim::MountedWeapon& mounted : weapons) {
    const content::Weapon& weapon = catalogue.weapons[mounted.weapon];
    if (is_gun(weapon) && sim::serviceable(mounted)) {
      damage += harm_of_a_hit(weapon) * weapon.accuracy / (weapon.reload_turns + 1);
    }
  }
  return std::sqrt(toughness * damage * (1 + driver.skill) / 2);
}

double strength_of(const content::Catalogue& catalogue, const sim::Car& car) {
  return strength_with(catalogue, car, car.weapons);
}

double strength_of(const content::Catalogue& catalogue, const sim::SeenCar& car) {
  return strength_with(catalogue, car, guess_weapons(catalogue, car, 0, 0, {}));
}

bool drop_fallen(const content::Catalogue& catalogue, std::span<const sim::Car* const> cars,
                 Gang& gang) {
  const auto active_car = [&](const Member& member) -> const sim::Car* {
    const auto found = std::ranges::find_if(cars, [&](const sim::Car* car) {
      return car != nullptr && car->id == member.car && car->active();
    });
    return found != cars.end() ? *found : nullptr;
  };
  const CarId leader = gang.members.front().car;
  std::erase_if(gang.members, [&](const Member& member) { return active_car(member) == nullptr; });
  if (gang.members.empty() || gang.members.front().car == leader) return false;
  // A convoy is led by a trader while it has one. Of equals, the first to have entered leads.
  const auto heir = std::ranges::max_element(gang.members, {}, [&](const Member& member) {
    return std::tuple(member.part == Part::trader, strength_of(catalogue, *active_car(member)),
                      -static_cast<std::int64_t>(member.car));
  });
  std::rotate(gang.members.begin(), heir, heir + 1);
  if (gang.activity != Activity::lurk) gang.route = {};
  return true;
}

void forget_roads(const nav::Atlas& atlas, Gang& gang) {
  gang.route = {};
  for (Member& member : gang.members) member.detour = {};
  const auto is_goal = [&](const content::Station& station) {
    const Vec2 goal = gang.errand->position;
    return station.stop + atlas.map().terrain.shift_toward(station.stop, goal) == goal;
  };
  if (gang.errand && gang.errand->purpose == Purpose::station &&
      std::ranges::any_of(atlas.map().stations, is_goal)) {
    gang.errand->place = atlas.roads().locate(gang.errand->position);
    return;
  }
  gang.errand.reset();
  if (gang.activity == Activity::visit || gang.activity == Activity::lurk) {
    gang.activity = Activity::travel;
  }
}

void plan(const GangSituation& seen, Gang& gang) {
  const nav::RoadGraph& graph = seen.atlas.roads();
  const sim::Car& leader = seen.leader();
  bool changed = react_to_enemies(seen, gang);

  const auto staying = [&] {
    return gang.activity == Activity::visit || gang.activity == Activity::lurk;
  };
  if (staying() && stay_is_over(seen, gang)) finish_errand(seen, gang);
  gang.pace = 0;
  if (staying()) return;
  // Pirates scatter to hunt. Others press on, and their fighters break away only as they must.
  if (gang.activity == Activity::fight && gang.members.front().part == Part::pirate) {
    gang.route = {};
    return;
  }

  const double depth_m = column_length_m(gang.members.size());
  const double behind_m = depth_m > 0 ? depth_m + straggling_m : 0;
  changed |= road::keep_track(graph, gang.route, leader, behind_m);
  changed |= review_errand(seen, gang);
  const road::Aim aim = aim_of(seen, gang);
  if (changed || (seen.turn - gang.since_turn) % review_every_turns == 0) {
    road::rethink(graph, gang.route, leader, aim);
  }
  road::extend_back(graph, gang.route, behind_m);
  road::plan_ahead(graph, gang.route, leader, aim, seen.dice("branch"));
  const std::optional<double> stop_m = approach(seen, gang);
  if (!staying()) set_formation(seen, gang, stop_m);
}

}  // namespace wreckon::ai::gang
