#include "wreckon/ai/via.hpp"

#include "drivers/trails/riders.hpp"
#include "navigation/blockers.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai {
namespace via {
namespace {

constexpr double passing_radius_m = 3;
constexpr double stopping_radius_m = 2;
// A car that gets no nearer to a point for this long is barred from it, by traffic if nothing else.
constexpr int patience_turns = 60;

/// Something stands on the point, or leaves no room for the car there.
bool is_taken(const Situation& seen, Vec2 point) {
  const double room_m = navigation::half_width_m(seen);
  const auto covers = [&](const Box& body) { return distance(body, point) < room_m; };
  const double range_m = distance(seen.self.position(), point) + 2 * seen.vehicle.chassis->length_m;
  return seen.atlas.fields().clearance(point) < room_m ||
         std::ranges::any_of(standing_near(seen, Standing::stopped_cars, range_m), covers);
}

/// The car has gone by a point on its way, as near as the cars round that point let it.
bool has_dodged(const Situation& seen, std::span<const Vec2> via, double nearest_m) {
  const double near_m = 3 * seen.vehicle.chassis->length_m;
  const auto is_another = [&](const sim::SeenCar* car) {
    return sim::can_collide(seen.self, *car);
  };
  return via.size() > 1 && nearest_m < near_m &&
         dot(seen.self.position() - via[0], via[1] - via[0]) > 0 &&
         dot(seen.self.motion.velocity, via[0] - seen.self.position()) < 0 &&
         std::ranges::any_of(seen.view.cars_in(around(via[0], near_m)), is_another);
}

/// Whether a car that drove `path` is done with its next point, and how.
ViaEnd progress_on(const Situation& seen, const Navigator& navigator, const Segment& path,
                   double radius_m) {
  const Vec2 point = navigator.via.front();
  const double nearest_m = distance(path, point);
  if (nearest_m <= radius_m) return ViaEnd::arrived;
  const bool beside_it =
      (nearest_m <= 2 * seen.vehicle.chassis->length_m + radius_m && is_taken(seen, point)) ||
      has_dodged(seen, navigator.via, nearest_m);
  const bool as_near_as_it_gets =
      is_cut_off(navigator) && distance(path, navigator.itinerary->corners.back()) <= radius_m + 1;
  const bool barred = navigator.gave_up || navigator.via_stalled_turns > patience_turns;
  return beside_it || as_near_as_it_gets || barred ? ViaEnd::unreachable : ViaEnd::not_yet;
}

void count_stalled_turns(const Situation& seen, Navigator& navigator) {
  constexpr double well_away_m = 25;
  // Waiting for traffic that is on the move counts for half.
  if (navigator.via_stalled_turns > 0 && navigator.queue.moved_turn == seen.turn - 1 &&
      seen.turn % 2 == 0)
    return;
  if (navigator.via_stalled_turns++ > 0 &&
      distance(seen.self.position(), navigator.via_stalled_at) < well_away_m) {
    return;
  }
  navigator.via_stalled_at = seen.self.position();
  navigator.via_stalled_turns = 1;
}

sim::Move drive(const Situation& seen, Navigator& navigator) {
  const std::vector<Vec2>& via = navigator.via;
  if (via.size() > 1) return navigate(seen, navigator, {via[0], {}, passing_radius_m}, via[1]);
  if (navigator.via_end == ViaEnd::not_yet) {
    return navigate(seen, navigator, {via[0], {}, stopping_radius_m, seen.vehicle.min_speed == 0});
  }
  const sim::Move move = halt(seen);
  seen.explain("wait", [] { return "it is at the end of its route"; });
  return move;
}

}  // namespace
}  // namespace via

ViaTurn follow_via(const Situation& seen, Navigator& navigator) {
  constexpr double at_rest_speed = 0.5;
  const Vec2 here = seen.self.position();
  const double passing_m = via::passing_radius_m + seen.self.speed() / 10;
  ViaTurn turn;
  while (navigator.via.size() > 1) {
    const ViaEnd end =
        via::progress_on(seen, navigator, {here - seen.self.motion.velocity, here}, passing_m);
    if (end == ViaEnd::not_yet) break;
    turn.dropped += end == ViaEnd::unreachable ? 1 : 0;
    navigator = {.via = std::vector(navigator.via.begin() + 1, navigator.via.end())};
  }
  // A car that is pushed away from its last point goes back.
  if (navigator.via_end == ViaEnd::arrived && distance(here, navigator.via[0]) > passing_m &&
      seen.vehicle.min_speed == 0) {
    navigator.via_end = ViaEnd::not_yet;
  }
  via::count_stalled_turns(seen, navigator);
  turn.move = via::drive(seen, navigator);
  const bool can_stop = seen.vehicle.min_speed == 0;
  if (!can_stop) turn.move = trails::safe_ride(seen, turn.move);

  if (navigator.via.size() == 1 && navigator.via_end == ViaEnd::not_yet) {
    const sim::Motion end = seen.fly(turn.move).end;
    if (!can_stop) {
      navigator.via_end = via::progress_on(seen, navigator, {here, end.pose.position}, passing_m);
    } else if (length(end.velocity) < at_rest_speed || navigator.gave_up) {
      navigator.via_end = via::progress_on(seen, navigator, {end.pose.position, end.pose.position},
                                           via::stopping_radius_m);
    }
  }
  // A player loses the point that cannot be reached, and not the car.
  if (navigator.via_end != ViaEnd::not_yet)
    navigator = {.via = std::move(navigator.via), .via_end = navigator.via_end};
  return turn;
}

}  // namespace wreckon::ai
