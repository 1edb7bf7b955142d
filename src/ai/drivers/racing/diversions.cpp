#include "diversions.hpp"

#include "pit_stop.hpp"
#include "route_choice.hpp"
#include "wreckon/ai/pilot.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::ai::racing {
namespace {

constexpr double short_of_a_blockage_m = 12;

/// The most speed at the end of this turn from which the car can stop in `ahead_m`.
double speed_to_stop_in(const Situation& seen, double ahead_m) {
  constexpr double grip_share = 0.5;
  const double ground =
      seen.vehicle.tyres->on[seen.setting.terrain.surface_at(seen.self.position())].grip;
  const double braking = grip_share * ground * seen.vehicle.grip;
  return std::sqrt(square(braking / 2) +
                   2 * braking * std::max(0.0, ahead_m - seen.self.speed() / 2)) -
         braking / 2;
}

sim::Move turn_back_to(const Situation& seen, Navigator& navigator, const nav::CoursePlace& place,
                       const char* why) {
  const Vec2 drawn = seen.atlas.course().graph().at(place).position;
  const sim::Move move = navigate(
      seen, navigator, {drawn + seen.setting.terrain.shift_toward(drawn, seen.self.position())});
  seen.explain("turn back", [&] { return why; });
  return move;
}

}  // namespace

std::optional<sim::Move> divert(const Situation& seen, Competitor& own, Navigator& navigator) {
  constexpr double run_up_m = 15;
  // A designer may be about to save the map again.
  constexpr int hopeful_turns = 8;
  const nav::Course& course = seen.atlas.course();
  if (own.missed) {
    const double before_m = course.checkpoints()[*own.missed].distance_m - run_up_m;
    return turn_back_to(seen, navigator, course.graph().place_on(own.route, before_m),
                        "it has missed a checkpoint");
  }
  const std::optional<double> blocked_m = metres_to_a_blockage(seen, own);
  if (!blocked_m) return make_pit_stop(seen, own, navigator);
  if (const auto other = way_round_behind(seen, own))
    return turn_back_to(seen, navigator, *other, "its way is blocked");
  navigator.gave_up = own.stalled_turns >= hopeful_turns;
  if (*blocked_m > 2 * short_of_a_blockage_m) return std::nullopt;
  const sim::Move move = halt(seen);
  seen.explain("wait", [] { return "every way is blocked"; });
  return move;
}

double speed_before_a_stop(const Situation& seen, const Competitor& own) {
  double ahead_m = metres_to_a_blockage(seen, own).value_or(infinity) - short_of_a_blockage_m;
  if (own.plan.station)
    ahead_m = std::min(ahead_m,
                       metres_to(seen, own, *seen.atlas.course().pit_stops()[*own.plan.station]));
  return std::isinf(ahead_m) ? infinity : speed_to_stop_in(seen, ahead_m);
}

}  // namespace wreckon::ai::racing
