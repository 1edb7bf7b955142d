#include "wreckon/ai/goal.hpp"

#include <fmt/format.h>

#include "wreckon/ai/chase.hpp"
#include "wreckon/ai/pilot.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai {
namespace goals {
namespace {

constexpr double fighting_range_m = 70;

/// Null if the goal is no car, or the driver cannot see it.
const sim::SeenCar* car_of(const Situation& seen, const Goal& goal) {
  return goal.car ? seen.view.find(*goal.car) : nullptr;
}

/// Where a car will be by the time that the driver gets there, as far as that can be told.
Vec2 meeting_point(const Situation& seen, const Goal& goal) {
  constexpr double longest_lead_s = 2;
  constexpr double least_speed = 15;
  const sim::SeenCar* car = car_of(seen, goal);
  if (car == nullptr) return goal.position;
  const double lead_s =
      distance(seen.self.position(), goal.position) / std::max(seen.self.speed(), least_speed);
  const Vec2 ahead = goal.position + car->motion.velocity * std::min(lead_s, longest_lead_s);
  return seen.setting.terrain.clear_between(goal.position, ahead) ? ahead : goal.position;
}

bool can_fight(const Situation& seen, const sim::SeenCar& enemy) {
  return seen.is_enemy(enemy) &&
         distance(seen.self.position(), enemy.position()) < fighting_range_m &&
         seen.setting.terrain.clear_between(seen.self.position(), enemy.position());
}

/// Of the enemies that the driver can fight, the one nearest to `point`, within `range_m` of it.
const sim::SeenCar* intruder(const Situation& seen, Vec2 point, double range_m) {
  const sim::SeenCar* nearest = nullptr;
  for (const sim::SeenCar* car : seen.view.cars_in(around(point, range_m))) {
    if (distance(car->position(), point) >= range_m || !can_fight(seen, *car)) continue;
    range_m = distance(car->position(), point);
    nearest = car;
  }
  return nearest;
}

/// A fight leaves any route behind.
sim::Move fight(const Situation& seen, const sim::SeenCar& enemy, Navigator& navigator) {
  constexpr double urgency = 0.5;
  navigator = {};
  return attack(seen, enemy, urgency);
}

sim::Move go_to(const Situation& seen, const Goal& goal, Navigator& navigator) {
  constexpr double least_radius_m = 2;
  return navigate(seen, navigator,
                  {meeting_point(seen, goal), {}, std::max(goal.radius_m, least_radius_m)});
}

bool is_within(const Situation& seen, const Goal& goal, Vec2 point) {
  if (goal.zone == nullptr) return distance(point, goal.position) <= goal.radius_m;
  return goal.zone->holds(point - seen.setting.terrain.shift_toward(goal.zone->centre, point));
}

/// Each driver has a place of its own, so that a team does not pile up in the middle.
Vec2 post_within(const Situation& seen, const Goal& goal) {
  constexpr double golden_angle = 2.399963;
  constexpr int tries = 8;
  const double room_m = seen.vehicle.chassis->length_m;
  for (int i = 0; i < tries; ++i) {
    const Vec2 out = direction(golden_angle * (seen.self.id + i)) * goal.radius_m;
    const Vec2 post = goal.position + out * (i < tries / 2 ? 0.5 : 0.75);
    const auto stands_there = [&](const sim::SeenCar* car) {
      return car->id != seen.self.id && car->speed() < 1;
    };
    if (seen.atlas.fields().clearance(post) > room_m / 2 &&
        std::ranges::none_of(seen.view.cars_in(around(post, room_m)), stands_there))
      return post;
  }
  return goal.position;
}

/// Whether the car, after `move`, is still within the goal and has room to stop there.
bool stays_within(const Situation& seen, const Goal& goal, sim::Move move) {
  const sim::Motion end = seen.fly(move).end;
  const double braking = std::min(seen.vehicle.chassis->brake, seen.vehicle.grip);
  const Vec2 stop = end.pose.position + end.velocity * (length(end.velocity) / (2 * braking));
  return is_within(seen, goal, end.pose.position) && is_within(seen, goal, stop);
}

/// An enemy that is also within the goal, wherever the walls or the distance have put it.
const sim::SeenCar* rival_within(const Situation& seen, const Goal& goal) {
  const auto rival = std::ranges::find_if(seen.view.cars, [&](const sim::SeenCar* car) {
    return seen.is_enemy(*car) && is_within(seen, goal, car->position());
  });
  return rival != seen.view.cars.end() ? *rival : nullptr;
}

/// Fights from within the place, and never leaves it to do so.
sim::Move hold(const Situation& seen, const Goal& goal, Navigator& navigator) {
  constexpr double least_radius_m = 2;
  constexpr double near_m = 8;
  const Vec2 here = seen.self.position();
  if (is_within(seen, goal, here)) {
    if (const sim::SeenCar* enemy = intruder(seen, here, fighting_range_m)) {
      const sim::Move move = fend_off(seen, *enemy);
      if (stays_within(seen, goal, move)) return navigator = {}, move;
    } else if (const sim::SeenCar* rival = rival_within(seen, goal)) {
      const sim::Move move = navigate(seen, navigator, {rival->position(), {}, near_m, true});
      if (stays_within(seen, goal, move)) return move;
    }
    if (const sim::Move stop = halt(seen); stays_within(seen, goal, stop)) {
      seen.explain("hold", [] { return "it is where it should be"; });
      return navigator = {}, stop;
    }
  }
  return navigate(seen, navigator,
                  {post_within(seen, goal), {}, std::max(goal.radius_m / 4, least_radius_m), true});
}

sim::Move hunt(const Situation& seen, const Goal& goal, Navigator& navigator) {
  const sim::SeenCar* enemy = car_of(seen, goal);
  if (enemy != nullptr && can_fight(seen, *enemy)) return fight(seen, *enemy, navigator);
  return go_to(seen, goal, navigator);
}

/// Keeps behind and to one side, out of the other car's way, and takes on whoever comes near it.
sim::Move escort(const Situation& seen, const Goal& goal, Navigator& navigator) {
  constexpr double guarded_m = 45;
  constexpr Vec2 station{-10, 7};
  constexpr double near_enough_m = 5;
  constexpr double standing_speed = 2;
  if (const sim::SeenCar* enemy = intruder(seen, goal.position, guarded_m))
    return fight(seen, *enemy, navigator);
  const sim::SeenCar* ward = car_of(seen, goal);
  if (ward == nullptr) return go_to(seen, goal, navigator);
  const Vec2 facing = direction(ward->motion.pose.heading);
  const bool on_the_left = cross(facing, seen.self.position() - goal.position) > 0;
  const Vec2 ahead = meeting_point(seen, goal);
  Vec2 place = ahead + rotate({station.x, on_the_left ? station.y : -station.y}, facing);
  if (!seen.atlas.fields().clear_along({ahead, place}, seen.vehicle.chassis->width_m))
    place = ahead + facing * station.x;
  return navigate(seen, navigator, {place, {}, near_enough_m, ward->speed() < standing_speed});
}

/// Makes for open ground far from the threat, by a line that does not pass close to it.
sim::Move flee(const Situation& seen, const Goal& goal, Navigator& navigator) {
  constexpr int bearings = 16;
  constexpr double reach_m = 70;
  constexpr double wall_gap_m = 8;
  constexpr double turning_round_m = 25;
  const Vec2 here = seen.self.position();
  const Vec2 facing = direction(seen.self.motion.pose.heading);
  const Vec2 threat = meeting_point(seen, goal);
  Vec2 refuge = here;
  double best_m = -infinity;
  for (int i = 0; i < bearings; ++i) {
    const Vec2 way = direction(2 * pi * i / bearings);
    const double free_m =
        reach_m * seen.setting.terrain.raycast({here, here + way * reach_m}).value_or(1);
    const Vec2 place = here + way * std::max(free_m - wall_gap_m, 0.0);
    const double merit_m = distance(place, threat) + distance(Segment{here, place}, threat) +
                           free_m / 2 + seen.atlas.fields().clearance(place) +
                           turning_round_m * dot(way, facing);
    if (merit_m <= best_m) continue;
    best_m = merit_m;
    refuge = place;
  }
  return navigate(seen, navigator, {refuge});
}

}  // namespace
}  // namespace goals

sim::Move pursue(const Situation& seen, const Goal& goal, Navigator& navigator) {
  constexpr std::array drivers{goals::go_to, goals::hold, goals::hunt, goals::escort, goals::flee};
  static_assert(drivers.size() == count_of<GoalKind>);
  const sim::Move move = drivers[static_cast<std::size_t>(goal.kind)](seen, goal, navigator);
  // A goal that cannot be reached is no reason to retire: the next turn may bring another.
  if (navigator.gave_up) navigator = {};
  if (seen.explanation != nullptr) {
    const std::string place =
        goal.car               ? fmt::format("car {}", *goal.car)
        : goal.zone != nullptr ? goal.zone->name
                               : fmt::format("({:.0f}, {:.0f})", goal.position.x, goal.position.y);
    seen.explanation->saw.push_back(fmt::format("its goal: {} {}", name_of(goal.kind), place));
  }
  return move;
}

}  // namespace wreckon::ai
