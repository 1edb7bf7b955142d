#include "errands.hpp"
#include "formation.hpp"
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
constexpr int sulking_turns = 30;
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
  const sim::Car* nearest = nullptr;  ///< enemy
  double nearest_m = infinity;
};

Odds odds_of(const Briefing& briefing) {
  const TeamId team = briefing.leader().team;
  Odds odds;
  for (const sim::Car* other : briefing.view.cars) {
    if (!other->active() || other->team == team) continue;
    odds.theirs += strength_of(briefing.setting.catalogue, *other);
    for (const sim::Car* own : briefing.cars) {
      const double apart_m = distance(own->position(), other->position());
      if (apart_m < odds.nearest_m)
        std::tie(odds.nearest, odds.nearest_m) = std::pair(other, apart_m);
    }
  }
  if (odds.nearest == nullptr) return odds;
  for (const sim::Car* other : briefing.view.cars) {
    if (other->active() && other->team == team) {
      odds.ours += strength_of(briefing.setting.catalogue, *other);
    }
  }
  return odds;
}

bool outmatched(const Briefing& briefing, const Gang& gang, const Odds& odds) {
  if (gang.bold_above) {
    double own = 0;
    for (const sim::Car* car : briefing.cars) own += strength_of(briefing.setting.catalogue, *car);
    if (own > *gang.bold_above) return false;
  }
  return odds.theirs >
         odds.ours * (gang.activity == Activity::flee ? rallying_odds : outmatched_odds);
}

/// Whether the enemies in sight, or their absence, call for another activity.
Activity reaction(const Briefing& briefing, Gang& gang) {
  const Odds odds = odds_of(briefing);
  const bool pirates = gang.members.front().part == Part::pirate;
  const bool alarmed = gang.activity == Activity::fight || gang.activity == Activity::flee;
  if (odds.nearest != nullptr) gang.contact = odds.nearest->position();

  const bool hunting = pirates && gang.activity != Activity::lurk;
  const double notice_m = hunting ? infinity : alarm_m * (alarmed ? 1.5 : 1);
  const bool roused = odds.nearest_m < notice_m;
  const bool fleeable = roused || (odds.nearest != nullptr && !pirates);
  if (fleeable && outmatched(briefing, gang, odds)) {
    gang.flee_until_turn = std::max(gang.flee_until_turn, briefing.turn + fleeing_turns);
  } else if (gang.activity == Activity::fight &&
             briefing.turn - gang.since_turn > longest_fight_turns) {
    gang.flee_until_turn = std::max(gang.flee_until_turn, briefing.turn + sulking_turns);
  }

  if (briefing.turn < gang.flee_until_turn) return Activity::flee;
  if (roused) return Activity::fight;
  return alarmed ? Activity::travel : gang.activity;
}

void begin(const Briefing& briefing, Gang& gang, Activity activity) {
  gang.activity = activity;
  gang.since_turn = briefing.turn;
}

void finish_errand(const Briefing& briefing, Gang& gang) {
  if (gang.errand->purpose != Purpose::patrol) gang.last_stop = gang.errand->position;
  gang.errand.reset();
  begin(briefing, gang, Activity::travel);
}

/// Returns whether the gang changed its activity.
bool react_to_enemies(const Briefing& briefing, Gang& gang) {
  const Activity before = gang.activity;
  const Activity next = reaction(briefing, gang);
  if (next == before) return false;
  begin(briefing, gang, next);
  if (before == Activity::lurk) gang.errand.reset();
  if (before == Activity::fight && gang.members.front().part == Part::pirate) {
    gang.errand.reset();
    if (next == Activity::travel) gang.errand = hunt_for(briefing.atlas.roads(), gang.contact);
  }
  return true;
}

bool stay_is_over(const Briefing& briefing, const Gang& gang) {
  const Errand& errand = *gang.errand;
  const int turns = briefing.turn - gang.since_turn;
  switch (errand.purpose) {
    case Purpose::station:
      return turns > errand.turns + longest_wait_turns ||
             std::ranges::all_of(gang.members, [&](const Member& member) {
               return member.stood_turns >= errand.turns;
             });
    case Purpose::prey:
      return turns > longest_wait_turns || briefing.leader().dormant ||
             distance(briefing.leader().position(), errand.position) < errand.radius_m;
    case Purpose::destination:
      return false;
    default:
      return turns > errand.turns;
  }
}

/// Returns whether the gang changed its errand.
bool review_errand(const Briefing& briefing, Gang& gang) {
  if (gang.activity != Activity::travel) return false;
  if (gang.errand) {
    const Purpose purpose = gang.errand->purpose;
    const int turns = briefing.turn - gang.since_turn;
    if (turns > (purpose == Purpose::patrol ? gang.errand->turns : longest_errand_turns)) {
      finish_errand(briefing, gang);
    } else {
      const bool due = turns % review_every_turns == review_every_turns - 1;
      const bool can_wait = purpose != Purpose::station && purpose != Purpose::prey;
      const auto station = due && can_wait ? best_station(briefing, gang) : std::nullopt;
      if (station) gang.errand = station;
      return station.has_value();
    }
  }
  gang.errand = next_errand(briefing, gang);
  gang.since_turn = briefing.turn;
  return true;
}

road::Aim aim_of(const Briefing& briefing, const Gang& gang) {
  using Kind = road::Aim::Kind;
  if (gang.activity == Activity::flee) {
    return {Kind::away, briefing.atlas.roads().locate(gang.contact),
            road::stray_chance_of(briefing.seed, briefing.leader().id)};
  }
  if (!gang.errand || gang.errand->purpose == Purpose::patrol) return {};
  return {Kind::toward, gang.errand->place};
}

/// Starts the visit or the ambush once the errand's place is close. Gives where to slow down for.
std::optional<double> approach(const Briefing& briefing, Gang& gang) {
  if (gang.activity != Activity::travel || gang.errand->purpose == Purpose::patrol) return {};
  const Errand& errand = *gang.errand;
  const bool ambush = errand.purpose == Purpose::ambush;
  if (gang.route.cut_off) {
    if (ambush) gang.errand = {.purpose = Purpose::patrol, .turns = review_every_turns};
    begin(briefing, gang, ambush ? Activity::travel : Activity::visit);
    return {};
  }
  auto stop_m = road::passes(briefing.atlas.roads(), gang.route, errand.place);
  // The route may reach past the horizon or not, as the roads happen to be cut.
  if (!stop_m || *stop_m > gang.route.along_m + road::horizon_m(briefing.leader().speed()))
    return {};

  // A gang that needs only to pass through somewhere does not slow down for it.
  const bool on_the_way = errand.purpose != Purpose::station && !ambush &&
                          distance(briefing.atlas.roads().at(errand.place).position,
                                   errand.position) < errand.radius_m / 2;
  constexpr double pulling_over_m = 35;
  constexpr double turning_off_m = 15;
  if (ambush) *stop_m -= ambush_short_m;
  const double left_m = *stop_m - gang.route.along_m;
  if (on_the_way) {
    if (left_m < 0) finish_errand(briefing, gang);
    return {};
  }
  if (left_m < (ambush ? pulling_over_m : turning_off_m)) {
    begin(briefing, gang, ambush ? Activity::lurk : Activity::visit);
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

double strength_of(const content::Catalogue& catalogue, const sim::Car& car) {
  // Lanchester's square law: the root of how much a car can take times how much it deals.
  constexpr double ramming_damage_per_kg = 0.001;
  const content::Driver& driver = catalogue.drivers[car.driver];
  double toughness = 0;
  for (const auto side : {sim::Side::front, sim::Side::left, sim::Side::rear, sim::Side::right}) {
    toughness += sim::points_to_wreck(catalogue, car, side);
  }
  double damage = ramming_damage_per_kg * catalogue.chassis[car.chassis].mass_kg;
  for (const sim::MountedWeapon& mounted : car.weapons) {
    const content::Weapon& weapon = catalogue.weapons[mounted.weapon];
    if (weapon.kind == content::WeaponKind::gun && sim::serviceable(mounted)) {
      damage += weapon.damage * weapon.accuracy / (weapon.reload_turns + 1);
    }
  }
  return std::sqrt(toughness * damage * (1 + driver.skill) / 2);
}

bool close_ranks(const content::Catalogue& catalogue, const sim::World& world, Gang& gang) {
  const CarId leader = gang.members.front().car;
  std::erase_if(gang.members, [&](const Member& member) {
    const sim::Car* car = world.find(member.car);
    return car == nullptr || !car->active();
  });
  if (gang.members.empty() || gang.members.front().car == leader) return false;
  // A convoy is led by a trader while it has one. Of equals, the first to have entered leads.
  const auto heir = std::ranges::max_element(gang.members, {}, [&](const Member& member) {
    return std::tuple(member.part == Part::trader, strength_of(catalogue, *world.find(member.car)),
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

void plan(const Briefing& briefing, Gang& gang) {
  const nav::RoadGraph& graph = briefing.atlas.roads();
  const sim::Car& leader = briefing.leader();
  bool changed = react_to_enemies(briefing, gang);

  const auto staying = [&] {
    return gang.activity == Activity::visit || gang.activity == Activity::lurk;
  };
  if (staying() && stay_is_over(briefing, gang)) finish_errand(briefing, gang);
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
  changed |= review_errand(briefing, gang);
  const road::Aim aim = aim_of(briefing, gang);
  if (changed || (briefing.turn - gang.since_turn) % review_every_turns == 0) {
    road::rethink(graph, gang.route, leader, aim);
  }
  road::extend_back(graph, gang.route, behind_m);
  road::plan_ahead(graph, gang.route, leader, aim, briefing.dice("branch"));
  const std::optional<double> stop_m = approach(briefing, gang);
  if (!staying()) dress_ranks(briefing, gang, stop_m);
}

}  // namespace wreckon::ai::gang
