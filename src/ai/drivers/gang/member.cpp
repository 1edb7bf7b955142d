#include <fmt/format.h>

#include "formation.hpp"
#include "wreckon/ai/chase.hpp"
#include "wreckon/ai/pilot.hpp"

// How one member drives under its gang's plan.
namespace wreckon::ai::gang {
namespace {

constexpr double chasing_speed_share = 0.9;
// With these gains a follower's error halves each turn, and never overshoots.
constexpr double speed_per_metre_behind = 0.5;
constexpr double speed_per_speed_behind = 0.25;
constexpr double most_catching_up_speed = 12;
/// Cars that are moving up alongside each other do so more gently.
constexpr double moving_up_speed = 6;
constexpr double dropping_back_s = 6;
constexpr double easing_off = 1;
constexpr double crawling_speed = 3;

/// Puts the gang's reason before the pilot's, and keeps the pilot's word if it had to act.
template <class Why>
sim::Move explained(const Situation& seen, sim::Move move, std::string_view decision, Why&& why) {
  if (seen.explanation == nullptr) return move;
  const Explanation pilot = *seen.explanation;
  const bool plain = pilot.decision.empty() || pilot.decision == "follow";
  seen.explain(plain ? decision : pilot.decision, [&] {
    return pilot.why.empty() ? std::string(why()) : fmt::format("{}; {}", why(), pilot.why);
  });
  return move;
}

std::string errand_text(const Gang& gang) {
  if (gang.activity == Activity::flee) {
    return fmt::format("fleeing from ({:.0f}, {:.0f})", gang.contact.x, gang.contact.y);
  }
  if (!gang.errand || gang.errand->purpose == Purpose::patrol) return "on patrol";
  return fmt::format("making for the {} at ({:.0f}, {:.0f})", name_of(gang.errand->purpose),
                     gang.errand->position.x, gang.errand->position.y);
}

/// Pirates go after anyone. Others let a running enemy go, and an escort stays near its convoy.
bool worth_fighting(const Situation& seen, const Gang& gang, Part part, const sim::SeenCar& enemy) {
  constexpr double let_go_m = 40;
  constexpr double running_speed = 10;
  constexpr double leash_m = 150;
  if (part == Part::pirate) return true;
  const Vec2 apart = enemy.position() - seen.self.position();
  if (length(apart) > let_go_m && dot(enemy.motion.velocity, unit(apart)) > running_speed)
    return false;
  const Vec2 convoy = road::section_at(seen.atlas.roads(), gang.route, gang.route.along_m).position;
  return distance(seen.self.position(), convoy) < leash_m;
}

/// A fleeing traveller turns on an enemy that has caught it up, rather than be shot in the back.
bool is_cornered(const Situation& seen, const Gang& gang, Part part) {
  constexpr double caught_m = 45;
  if (gang.activity != Activity::flee || part != Part::traveller) return false;
  const sim::SeenCar* target = choose_target(seen);
  return target != nullptr && distance(target->position(), seen.self.position()) < caught_m;
}

/// Gives no move for a defender with nobody to fight, since it drives on with its gang.
std::optional<sim::Move> fight(const Situation& seen, Navigator& navigator, const Gang& gang,
                               Member& member) {
  const sim::SeenCar* target = choose_target(seen);
  if (target != nullptr && worth_fighting(seen, gang, member.part, *target)) {
    member.detour = {};
    navigator = {};
    const sim::Move move =
        member.part == Part::traveller ? fend_off(seen, *target) : attack(seen, *target);
    return explained(seen, move, "attack",
                     [&] { return fmt::format("car {} is close and in clear view", target->id); });
  }
  if (member.part != Part::pirate) return std::nullopt;

  const sim::SeenCar* enemy = nearest_enemy(seen);
  const Vec2 place = enemy != nullptr ? enemy->position() : gang.contact;
  const sim::Move move = road::pursue(seen, navigator, member.detour, place,
                                      chasing_speed_share * seen.vehicle.top_speed,
                                      road::stray_chance_of(seen.seed, seen.self.id));
  return explained(seen, move, "chase", [&] {
    return fmt::format("going by road after an enemy at ({:.0f}, {:.0f})", place.x, place.y);
  });
}

sim::Move visit(const Situation& seen, Navigator& navigator, const Gang& gang) {
  const Errand& errand = *gang.errand;
  const bool station = errand.purpose == Purpose::station;
  const double room_m = errand.radius_m - distance(seen.self.position(), errand.position);
  if (station && room_m > std::min(errand.radius_m / 4, 2.0) &&
      seen.self.speed() < crawling_speed) {
    navigator = {};
    return explained(seen, halt(seen), "wait", [] { return "standing at the station"; });
  }
  const Target stop{.position = errand.position, .radius_m = errand.radius_m / 2, .stop = station};
  return explained(seen, navigate(seen, navigator, stop), "visit",
                   [&] { return errand_text(gang); });
}

sim::Move lurk(const Situation& seen, const Gang& gang, std::size_t rank) {
  constexpr double gentle_braking = 2;
  const Slot slot = slot_of(gang, rank);
  const auto along_m = place_on_route(seen.atlas.roads(), gang, rank, seen.self.position());
  sim::Move move = halt(seen);
  if (along_m) {
    const double room_m = gang.route.along_m - slot.behind_m - *along_m - seen.self.speed() - 2;
    const double speed = std::sqrt(2 * gentle_braking * std::max(0.0, room_m));
    move = road::pull_up(seen, gang.route, *along_m, speed, slot.lane);
  }
  return explained(seen, move, "ambush", [] { return "lying in wait at a choke point"; });
}

/// The lane of a car's slot, once it has dropped back to that and has no gang-mate in the way.
road::Lane open_lane(const Situation& seen, const Gang& gang, double along_m, const Slot& slot) {
  const road::Lane& lane = slot.lane;
  constexpr double alongside_m = 8;
  constexpr double changing_m = 1;
  constexpr double side_gap_m = 2.6;
  const content::PathPoint section = road::section_at(seen.atlas.roads(), gang.route, along_m);
  const Vec2 here = seen.self.position();
  const double shift_m =
      cross(section.tangent, road::lane_position(seen.atlas, section, lane) - here);
  if (std::abs(shift_m) < changing_m) return lane;
  const bool blocked = std::ranges::any_of(gang.members, [&](const Member& member) {
    const sim::SeenCar* mate = seen.view.find(member.car);
    if (mate == nullptr) return false;
    const Vec2 apart = unrotate(mate->position() - here, section.tangent);
    return std::abs(apart.x) < alongside_m && apart.y * shift_m > 0 &&
           std::abs(apart.y) < std::abs(shift_m) + side_gap_m;
  });
  const bool dropping_back = along_m > gang.route.along_m - slot.behind_m + alongside_m / 2;
  if (!blocked && !dropping_back) return lane;
  return {road::Lane::Kind::offset, cross(section.tangent, here - section.position)};
}

sim::Move follow(const Situation& seen, Navigator& navigator, Gang& gang, std::size_t rank) {
  const nav::RoadGraph& graph = seen.atlas.roads();
  const CarId leader_id = gang.members.front().car;
  road::Journey& detour = gang.members[rank].detour;
  const auto along_m = place_on_route(graph, gang, rank, seen.self.position());
  if (!along_m) {
    const Vec2 leader_at = road::section_at(graph, gang.route, gang.route.along_m).position;
    constexpr double closing_turns = 6;
    const double speed = gang.pace + distance(seen.self.position(), leader_at) / closing_turns;
    return explained(seen, road::pursue(seen, navigator, detour, leader_at, speed, 0), "regroup",
                     [&] { return fmt::format("going by road to its leader, car {}", leader_id); });
  }
  detour = {};

  const Slot slot = slot_of(gang, rank);
  const double lag_m = gang.route.along_m - slot.behind_m - *along_m;
  const sim::SeenCar* leader = seen.view.find(leader_id);
  const double slower_by = leader != nullptr ? leader->speed() - seen.self.speed() : 0;
  const bool behind_leader = *along_m < gang.route.along_m + seen.vehicle.chassis->length_m;
  // The farther a car has to drop back, the faster it does, so that it clears the one in front.
  const double slowest =
      std::min(gang.pace, std::max(gang.pace - crawling_speed, seen.self.speed() - easing_off)) +
      std::min(lag_m, 0.0) / dropping_back_s;
  const double fastest = gang.pace + (gang.abreast > 1 ? moving_up_speed : most_catching_up_speed);
  double speed =
      std::clamp(gang.pace + speed_per_metre_behind * lag_m + speed_per_speed_behind * slower_by,
                 behind_leader && lag_m < 0 ? slowest : -infinity, fastest);
  const auto why = [&] {
    return fmt::format("{:.0f} m {} slot {} in car {}'s {}", std::abs(lag_m),
                       lag_m > 0 ? "behind" : "ahead of", rank, leader_id,
                       name_of(gang.abreast > 1 ? gang.formation : content::Formation::column));
  };
  // Between walls, a car that is ahead of its leader cannot let it by, and so drives on.
  constexpr double leading_m = 40;
  if (!behind_leader &&
      !road::has_a_verge(seen.atlas, road::section_at(graph, gang.route, *along_m))) {
    const bool far_ahead = *along_m > gang.route.along_m + leading_m + column_length_m(rank + 1);
    speed = std::max(far_ahead ? gang.pace / 2 : gang.pace, crawling_speed);
  }
  if (speed > crawling_speed / 2) {
    const road::Lane lane = open_lane(seen, gang, *along_m, slot);
    return explained(seen, road::drive(seen, navigator, gang.route, *along_m, speed, lane),
                     "formation", why);
  }

  const Vec2 onward = road::section_at(graph, gang.route, *along_m + leading_m / 2).position;
  if (const auto move = make_room(seen, navigator, onward)) return *move;
  // Ahead of its leader, a car pulls over to let it by.
  const road::Lane verge{road::Lane::Kind::verge};
  const Vec2 aside =
      road::lane_position(seen.atlas, road::section_at(graph, gang.route, *along_m), verge);
  const bool in_the_way =
      !behind_leader && distance(seen.self.position(), aside) > seen.vehicle.chassis->width_m;
  return explained(seen,
                   road::pull_up(seen, gang.route, *along_m, in_the_way ? crawling_speed : 0,
                                 in_the_way ? verge : slot.lane),
                   "wait", why);
}

}  // namespace

sim::Move drive(const Situation& seen, Navigator& navigator, Gang& gang) {
  const auto member = std::ranges::find(gang.members, seen.self.id, &Member::car);
  const auto rank = static_cast<std::size_t>(member - gang.members.begin());
  if (gang.activity == Activity::fight ? member->part != Part::trader
                                       : is_cornered(seen, gang, member->part)) {
    if (const auto move = fight(seen, navigator, gang, *member)) return *move;
  }
  if (gang.activity == Activity::visit) return visit(seen, navigator, gang);
  if (gang.activity == Activity::lurk) return lurk(seen, gang, rank);
  if (rank > 0) return follow(seen, navigator, gang, rank);

  member->detour = {};
  const double along_m = gang.route.along_m;
  const road::Lane lane = open_lane(seen, gang, along_m, slot_of(gang, 0));
  const sim::Move move = road::drive(seen, navigator, gang.route, along_m, gang.pace, lane);
  return explained(seen, move, gang.activity == Activity::flee ? "flee" : "travel",
                   [&] { return errand_text(gang); });
}

}  // namespace wreckon::ai::gang
