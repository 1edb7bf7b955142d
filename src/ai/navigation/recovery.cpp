#include "navigation/recovery.hpp"

#include <fmt/format.h>

#include "navigation/blockers.hpp"
#include "navigation/follower.hpp"
#include "navigation/manoeuvre_planning.hpp"
#include "navigation/shunting.hpp"

namespace wreckon::ai::navigation {
namespace {

constexpr std::size_t failures_to_retire = 10;
constexpr int failure_memory_turns = 30;

/// Getting this much nearer than ever before is progress, and so is getting well away.
constexpr double progress_m = 1.5;
constexpr double well_away_m = 12;
constexpr int stuck_after_turns = 3;
/// By then, a car in the way that meant to give way has begun to.
constexpr int pushing_after_turns = 15;
constexpr int longest_wait_turns = 25;
/// On a route, a car that stays this near one place for this long is balked.
constexpr double idle_m = 0.3;
constexpr int most_idle_turns = 4;
/// Below this speed a car does not wait to be stuck, if it plainly cannot just drive on.
constexpr double slow_speed = 3;
constexpr double awkward_bearing = 1.1;

// Ordinary driving takes over from a car that is under way, with the goal in plain view ahead.
constexpr double handover_bearing = 0.35;
constexpr double handover_room_m = 0.7;
constexpr double aligned_heading = 0.5;

/// A destination that has moved this far is a new one.
constexpr double new_destination_m = 45;
/// No route can be followed from above this speed, or out of a slide.
constexpr double fastest_start_speed = 9;
constexpr double sliding_speed = 2;

bool is_aligned(const Situation& seen, const Target& target) {
  return !target.heading ||
         std::abs(wrap_angle(seen.self.motion.pose.heading - *target.heading)) < aligned_heading;
}

bool can_hand_over(const Situation& seen, const Manoeuvre& manoeuvre) {
  const Target& goal = manoeuvre.goal;
  const double off_line_m =
      goal.heading ? cross(direction(*goal.heading), seen.self.position() - goal.position) : 0;
  return forward_speed(seen.self.motion) > slow_speed && !goal.stop && !manoeuvre.onward &&
         std::abs(off_line_m) < goal.radius_m && manoeuvre.route.direction_changes() == 0 &&
         is_aligned(seen, goal) && bearing_of(seen, goal.position) < handover_bearing &&
         straight_run_to(seen, goal.position, half_width_m(seen) + handover_room_m,
                         Standing::stopped_cars);
}

bool has_a_wall_at_its_nose(const Situation& seen) {
  constexpr double ahead_m = 2;
  const Pose ahead = nav::after(seen.self.motion.pose, {0, ahead_m});
  return seen.setting.terrain.blocks(sim::body_of(*seen.vehicle.chassis, ahead));
}

/// It is lined up, and a car is coming toward it or crossing in front.
bool waits_for_traffic(const Situation& seen) {
  constexpr double near_m = 45;
  const Vec2 facing = direction(seen.self.motion.pose.heading);
  return std::ranges::any_of(
      seen.view.cars_in(around(seen.self.position(), near_m)), [&](const sim::SeenCar* car) {
        const Vec2 apart = unrotate(car->position() - seen.self.position(), facing);
        return sim::can_collide(seen.self, *car) && apart.x > std::abs(apart.y) &&
               dot(car->motion.velocity, facing) < -moving_speed;
      });
}

/// A short way back from whatever is stopping the car, to plan afresh from there.
nav::Route backing_off(const Situation& seen, const nav::Route& route) {
  constexpr double back_off_m = 2;
  const Pose axle = nav::shape_of(*seen.vehicle.chassis).axle_at(seen.self.motion.pose);
  return {axle, {{0, -route.arcs.front().gear() * back_off_m}}};
}

/// Wrecks have left the car no route, or it is wedged so that no route can be followed.
bool is_held_fast(const Situation& seen, const Navigator& navigator) {
  constexpr int patient_turns = 8;
  constexpr std::size_t wedged_failures = 3;
  constexpr double no_route_m = 1;
  if (seen.turn - navigator.jam.turn < patient_turns || seen.self.speed() > moving_speed)
    return false;
  const Manoeuvre& manoeuvre = *navigator.manoeuvre;
  if (manoeuvre.route.length_m() > no_route_m)
    return manoeuvre.idle_turns > 1 && navigator.failures.size() >= wedged_failures;
  return !manoeuvre.whole &&
         !standing_near(seen, Standing::wrecks, 2 * seen.vehicle.chassis->length_m).empty();
}

/// Pushes ahead and behind by turns, which may move a wreck or work the car loose.
sim::Move rock(const Situation& seen) {
  constexpr int pushing_turns = 3;
  seen.explain("recover", [] { return "it is held fast, so it rocks to and fro"; });
  const int spell = seen.turn / pushing_turns;
  return {spell % 3 - 1.0, spell % 2 == 0 ? 0.7 : -0.7};
}

/// It has been knocked, or has ended a run too far out for the next one to fit.
bool has_strayed(const Situation& seen, const Manoeuvre& manoeuvre) {
  constexpr double knocked_m = 0.5;
  constexpr double astray_at_rest_m = 0.6;
  constexpr double astray_m = 1.5;
  const Pose& pose = seen.self.motion.pose;
  const nav::CarShape car = nav::shape_of(*seen.vehicle.chassis);
  const auto corner_shift_m = [&](const Pose& other) {
    return distance(pose.position, other.position) +
           std::abs(wrap_angle(pose.heading - other.heading)) * car.length_m / 2;
  };
  return corner_shift_m(manoeuvre.expected) > knocked_m ||
         corner_shift_m(car.centre_at(manoeuvre.route.start)) >
             (seen.self.speed() < 1 ? astray_at_rest_m : astray_m);
}

bool is_out_of_control(const Situation& seen) {
  const sim::Motion& motion = seen.self.motion;
  const Vec2 own = unrotate(motion.velocity, direction(motion.pose.heading));
  return std::abs(own.x) > fastest_start_speed ||
         std::abs(own.y) > sliding_speed + std::abs(own.x) / 3;
}

/// No route has been found that turns the car round, and yet the walls leave room for it.
bool has_to_shunt(const Situation& seen, const Manoeuvre& manoeuvre) {
  constexpr double behind_bearing = 2.2;
  constexpr double spare_m = 0.15;
  const Target& goal = manoeuvre.goal;
  if (manoeuvre.attempts < 2 || manoeuvre.whole || goal.stop || !manoeuvre.wish.heading ||
      bearing_of(seen, goal.position) < behind_bearing) {
    return false;
  }
  const Box body = sim::body_of(seen.setting.catalogue, seen.self);
  const double needed_m = 2 * body.radius() + spare_m;
  const auto room_m = [&](Vec2 toward) {
    const Segment ray{body.centre, body.centre + toward * needed_m};
    return needed_m * seen.setting.terrain.raycast(ray).value_or(1);
  };
  const Vec2 across = left_of(unit(goal.position - body.centre));
  return room_m(across) + room_m(-across) > needed_m;
}

std::optional<sim::Move> turn_round(const Situation& seen, Manoeuvre& manoeuvre) {
  constexpr double turned_rad = 0.7;
  constexpr int many_changes = 4;
  const Target& goal = manoeuvre.goal;
  const bool has_a_hard_route = manoeuvre.whole
                                    ? manoeuvre.route.direction_changes() >= many_changes
                                    : manoeuvre.attempts > 0;
  const double heading = manoeuvre.shunting_to.value_or(
      goal.stop && goal.heading ? *goal.heading : heading_of(goal.position - seen.self.position()));
  const bool is_due = seen.self.speed() < slow_speed &&
                      std::abs(wrap_angle(heading - seen.self.motion.pose.heading)) > turned_rad &&
                      (manoeuvre.shunting_to || has_to_shunt(seen, manoeuvre) ||
                       (has_a_hard_route && is_across_its_lane(seen, seen.self)));
  const auto move = is_due ? shunt(seen, heading) : std::nullopt;
  if (move) manoeuvre = {.wish = manoeuvre.wish, .goal = goal, .onward = manoeuvre.onward};
  manoeuvre.shunting_to = move ? std::optional(heading) : std::nullopt;
  return move;
}

sim::Move drive_route(const Situation& seen, Manoeuvre& manoeuvre) {
  nav::Route& route = manoeuvre.route;
  constexpr double rolling_speed = 0.3;
  if (route.arcs.empty() ||
      (route.arcs.front().gear() < 0 && forward_speed(seen.self.motion) > rolling_speed / 3)) {
    const sim::Move move = halt(seen);
    manoeuvre.expected = seen.fly(move).end.pose;
    return move;
  }
  const RouteStep step =
      follow(seen, route, {manoeuvre.goal.stop || !manoeuvre.whole, manoeuvre.pushing});

  if (step.blocked) manoeuvre.idle_turns += most_idle_turns / 2;
  constexpr double skippable_run_m = 2;
  if (step.blocked && route.direction_changes() > 0 &&
      route.first_run().length_m() < skippable_run_m) {
    route = route.part(route.first_run().length_m());
    return drive_route(seen, manoeuvre);
  }
  manoeuvre.expected = step.end;
  const double run_m = route.first_run().length_m();
  route = route.part(step.ends_run ? run_m : std::clamp(step.advance_m, 0.0, run_m - 1e-6));
  return step.move;
}

}  // namespace

void forget_stale_plans(const Situation& seen, Navigator& navigator, Vec2 destination) {
  if (navigator.last_turn < seen.turn - 1) {
    navigator.headway = navigator.jam = {seen.self.position(), destination, seen.turn};
    navigator.giving_way.reset();
    navigator.manoeuvre.reset();
    navigator.itinerary.reset();
  }
  navigator.last_turn = seen.turn;
  if (navigator.manoeuvre && !navigator.manoeuvre->onward && !navigator.giving_way &&
      distance(navigator.destination, destination) > new_destination_m) {
    navigator.manoeuvre.reset();
  }
  if (!navigator.manoeuvre) navigator.destination = destination;
}

bool has_arrived(const Situation& seen, const Target& target) {
  return distance(seen.self.position(), target.position) <= target.radius_m &&
         is_aligned(seen, target);
}

// Progress is measured from the best that the car has done, so bouncing off a wall is not progress.
bool is_stuck(const Situation& seen, ProgressMark& headway, const Target& aim) {
  const Vec2 here = seen.self.position();
  const bool arrived = has_arrived(seen, aim);
  if (arrived || length_squared(here - headway.from) > square(well_away_m) ||
      distance(here, headway.toward) < distance(headway.from, headway.toward) - progress_m) {
    headway = {here, aim.position, seen.turn};
  }
  if (arrived || seen.vehicle.min_speed > 0) return false;
  if (seen.turn - headway.turn < longest_wait_turns && waits_for_traffic(seen)) return false;
  if (seen.turn - headway.turn >= stuck_after_turns) return true;
  return seen.self.speed() < slow_speed &&
         (bearing_of(seen, aim.position) > awkward_bearing || has_a_wall_at_its_nose(seen) ||
          !straight_run_to(seen, aim.position, half_width_m(seen), Standing::harmful_objects));
}

bool is_lost(const Situation& seen, const Target& rejoin) {
  constexpr double far_m = 26;
  constexpr double far_aside_m = 12;
  const Vec2 apart = seen.self.position() - rejoin.position;
  if (length_squared(apart) < square(far_m) || !rejoin.heading ||
      std::abs(cross(direction(*rejoin.heading), apart)) < far_aside_m) {
    return false;
  }
  const bool is_coming_back = dot(unit(seen.self.motion.velocity), unit(-apart)) > 0.7;
  return seen.self.speed() < slow_speed || !is_coming_back ||
         !seen.setting.terrain.clear_between(seen.self.position(), rejoin.position);
}

std::optional<sim::Move> continue_manoeuvre(const Situation& seen, Navigator& navigator) {
  Manoeuvre& manoeuvre = *navigator.manoeuvre;
  if (manoeuvre.whole && manoeuvre.route.arcs.empty() && manoeuvre.onward) {
    manoeuvre = manoeuvre_toward(seen, manoeuvre.wish);
  } else if (manoeuvre.whole && (manoeuvre.route.arcs.empty() || can_hand_over(seen, manoeuvre))) {
    navigator.headway = {seen.self.position(), manoeuvre.goal.position, seen.turn};
    navigator.manoeuvre.reset();
    navigator.itinerary.reset();
    return std::nullopt;
  }

  if (const auto move = turn_round(seen, manoeuvre)) return move;

  const bool idle = distance(seen.self.position(), navigator.headway.from) < idle_m;
  // A car that meant to move and did not is caught on something, and waiting will not free it.
  constexpr double caught_m = 1;
  const bool caught = !manoeuvre.pushing && !manoeuvre.route.arcs.empty() &&
                      distance(seen.self.position(), manoeuvre.expected.position) > caught_m;
  manoeuvre.idle_turns = idle ? manoeuvre.idle_turns + (caught ? most_idle_turns - 1 : 1) : 0;
  if (!idle) navigator.headway.from = seen.self.position();
  const bool balked = manoeuvre.idle_turns >= most_idle_turns && !manoeuvre.route.arcs.empty();
  if (!manoeuvre.route.arcs.empty() && (balked || has_strayed(seen, manoeuvre))) {
    const bool held_up_by_traffic =
        standing_near(seen, Standing::stopped_cars, well_away_m).size() >
        standing_near(seen, Standing::harmful_objects, well_away_m).size();
    if (balked && !held_up_by_traffic) note_failure(seen, navigator);
    manoeuvre.route = balked ? backing_off(seen, manoeuvre.route) : nav::Route{};
    manoeuvre.whole = false;
    if (balked) manoeuvre.idle_turns = 0;
  }
  if (manoeuvre.route.arcs.empty() && is_out_of_control(seen)) {
    seen.explain("recover", [] { return "braking before it plans a route"; });
    return halt(seen);
  }
  if (!manoeuvre.whole && !balked &&
      !plan_manoeuvre(seen, manoeuvre, seen.turn - navigator.jam.turn > pushing_after_turns))
    note_failure(seen, navigator);

  if (is_held_fast(seen, navigator)) return rock(seen);
  seen.explain("recover", [&] {
    return fmt::format("on a {} route of {:.0f} m, with {} changes of direction",
                       manoeuvre.whole ? "planned" : "partial", manoeuvre.route.length_m(),
                       manoeuvre.route.direction_changes());
  });
  return drive_route(seen, manoeuvre);
}

void note_failure(const Situation& seen, Navigator& navigator) {
  std::erase_if(navigator.failures, [&](int turn) {
    return turn <= seen.turn - failure_memory_turns || turn == seen.turn;
  });
  navigator.failures.push_back(seen.turn);
  if (navigator.failures.size() >= failures_to_retire) navigator.gave_up = true;
}

}  // namespace wreckon::ai::navigation
