#include <fmt/format.h>

#include "formation.hpp"
#include "wreckon/ai/chase.hpp"

// How one member drives under its gang's plan.
namespace wreckon::ai::gang {
namespace {

constexpr double chasing_speed_share = 0.9;
// With these gains a follower's error halves each turn, and never overshoots.
constexpr double speed_per_metre_behind = 0.5;
constexpr double speed_per_speed_behind = 0.25;
constexpr double most_catching_up_speed = 12;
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

const sim::Car* nearest_enemy(const Situation& seen) {
  const sim::Car* nearest = nullptr;
  double least_m = infinity;
  for (const sim::Car* other : seen.view.cars) {
    const double apart_m = distance(seen.self.position(), other->position());
    if (seen.is_enemy(*other) && apart_m < least_m) {
      nearest = other;
      least_m = apart_m;
    }
  }
  return nearest;
}

/// Gives no move for an escort with nobody in reach, since it stays with its convoy.
std::optional<sim::Move> fight(const Situation& seen, Navigator& navigator, const Gang& gang,
                               Member& member) {
  if (const sim::Car* quarry = choose_quarry(seen)) {
    member.detour = {};
    navigator = {};
    return explained(seen, attack(seen, *quarry), "attack",
                     [&] { return fmt::format("car {} is close and in clear view", quarry->id); });
  }
  if (!gang.route.legs.empty()) return std::nullopt;

  const sim::Car* enemy = nearest_enemy(seen);
  const Vec2 target = enemy != nullptr ? enemy->position() : gang.contact;
  const sim::Move move = road::pursue(seen, navigator, member.detour, target,
                                      chasing_speed_share * seen.vehicle.top_speed,
                                      road::stray_chance_of(seen.seed, seen.self.id));
  return explained(seen, move, "chase", [&] {
    return fmt::format("going by road after an enemy at ({:.0f}, {:.0f})", target.x, target.y);
  });
}

sim::Move visit(const Situation& seen, Navigator& navigator, const Gang& gang) {
  const Errand& errand = *gang.errand;
  const bool station = errand.purpose == Purpose::station;
  const double room_m = errand.radius_m - distance(seen.self.position(), errand.position);
  if (station && room_m > std::min(errand.radius_m / 4, 2.0) &&
      seen.self.speed() < crawling_speed) {
    navigator = {};
    return explained(seen, road::halt(seen), "wait", [] { return "standing at the station"; });
  }
  const Target stop{.position = errand.position, .radius_m = errand.radius_m / 2, .stop = station};
  return explained(seen, navigate(seen, navigator, stop), "visit",
                   [&] { return errand_text(gang); });
}

sim::Move lurk(const Situation& seen, const Gang& gang, std::size_t rank) {
  constexpr double gentle_braking = 2;
  const Slot slot = slot_of(gang, rank);
  const auto along_m = place_on_route(seen.atlas.roads(), gang, rank, seen.self.position());
  sim::Move move = road::halt(seen);
  if (along_m) {
    const double room_m = gang.route.along_m - slot.behind_m - *along_m - seen.self.speed() - 2;
    const double speed = std::sqrt(2 * gentle_braking * std::max(0.0, room_m));
    move = road::pull_up(seen, gang.route, *along_m, speed, slot.lane);
  }
  return explained(seen, move, "ambush", [] { return "lying in wait at a choke point"; });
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
  const sim::Car* leader = seen.view.find(leader_id);
  const double slower_by = leader != nullptr ? leader->speed() - seen.self.speed() : 0;
  const double speed =
      gang.pace + std::min(speed_per_metre_behind * lag_m + speed_per_speed_behind * slower_by,
                           most_catching_up_speed);
  const auto why = [&] {
    return fmt::format("{:.0f} m {} slot {} in car {}'s {}", std::abs(lag_m),
                       lag_m > 0 ? "behind" : "ahead of", rank, leader_id,
                       name_of(gang.abreast > 1 ? gang.formation : content::Formation::column));
  };
  if (speed > crawling_speed / 2) {
    return explained(seen, road::drive(seen, navigator, gang.route, *along_m, speed, slot.lane),
                     "formation", why);
  }

  // Ahead of its leader, a car pulls over to let it by.
  navigator = {};
  const road::Lane verge{road::Lane::Kind::verge};
  const Vec2 aside =
      road::lane_position(seen.atlas, road::section_at(graph, gang.route, *along_m), verge);
  const bool in_the_way = *along_m > gang.route.along_m + seen.vehicle.chassis->length_m &&
                          distance(seen.self.position(), aside) > seen.vehicle.chassis->width_m;
  return explained(seen,
                   road::pull_up(seen, gang.route, *along_m, in_the_way ? crawling_speed : 0,
                                 in_the_way ? verge : slot.lane),
                   "wait", why);
}

}  // namespace

sim::Move drive(const Situation& seen, Navigator& navigator, Gang& gang) {
  const auto member = std::ranges::find(gang.members, seen.self.id, &Member::car);
  const auto rank = static_cast<std::size_t>(member - gang.members.begin());
  if (gang.activity == Activity::fight && member->part != Part::trader) {
    if (const auto move = fight(seen, navigator, gang, *member)) return *move;
  }
  if (gang.activity == Activity::visit) return visit(seen, navigator, gang);
  if (gang.activity == Activity::lurk) return lurk(seen, gang, rank);
  if (rank > 0) return follow(seen, navigator, gang, rank);

  member->detour = {};
  const sim::Move move = road::drive(seen, navigator, gang.route, gang.route.along_m, gang.pace,
                                     slot_of(gang, 0).lane);
  return explained(seen, move, gang.activity == Activity::flee ? "flee" : "travel",
                   [&] { return errand_text(gang); });
}

}  // namespace wreckon::ai::gang
