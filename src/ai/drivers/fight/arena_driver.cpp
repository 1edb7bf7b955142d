#include "wreckon/ai/arena_driver.hpp"

#include <fmt/core.h>

#include "rearming.hpp"
#include "standoff.hpp"
#include "wreckon/ai/chase.hpp"
#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai::fight {
namespace {

constexpr int patrol_turns = 10;
constexpr int hunt_turns = 8;
constexpr double hunting_range_m = 150;
constexpr double alert_speed = 20;
constexpr double arrived_m = 12;

/// Negative if the shorter way is backward.
double way_along(const content::Path& path, double from_m, double to_m) {
  return path.loop ? std::remainder(to_m - from_m, path.length_m) : to_m - from_m;
}

/// The path that leads most directly toward `enemy`, give or take the driver's whim.
ArenaMemory choose_patrol(const Situation& seen, const sim::SeenCar* enemy) {
  constexpr double whim_m = 40;
  constexpr double turning_round_m = 50;
  const Vec2 here = seen.self.position();
  const auto& paths = seen.atlas.map().paths;
  Dice dice = seen.dice("patrol");
  ArenaMemory best{ArenaTask::hunt};
  double least_m = infinity;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const content::Path& path = paths[i];
    const double surely_m = distance(here, path.centre.front().position) - path.length_m;
    if (surely_m >= least_m) continue;
    const content::PathPoint join = path.at(path.locate(here).distance_m);
    const bool facing_forward = dot(join.tangent, direction(seen.self.motion.pose.heading)) >= 0;
    double cost_m = distance(here, join.position) + dice.uniform(0, whim_m);
    bool forward = path.loop ? facing_forward : join.distance_m < path.length_m / 2;
    if (enemy != nullptr) {
      const content::PathPoint leave = path.at(path.locate(enemy->position()).distance_m);
      const double way_m = way_along(path, join.distance_m, leave.distance_m);
      const bool quicker_to_go_round = path.length_m - 2 * std::abs(way_m) < turning_round_m;
      // If it always went on, two cars could follow each other round for ever.
      forward = path.loop && quicker_to_go_round && dice.chance(0.5) ? facing_forward : way_m >= 0;
      cost_m += distance(leave.position, enemy->position());
    }
    if (cost_m < least_m) {
      best = {ArenaTask::patrol, 0, i, forward, join.distance_m};
      least_m = cost_m;
    }
  }
  return best;
}

/// Whether the path has brought the car as near to `enemy` as it can.
bool patrol_is_over(const Situation& seen, const ArenaMemory& memory, const sim::SeenCar* enemy) {
  const content::Path& path = seen.atlas.map().paths[memory.path];
  const double left_m = memory.forward ? path.length_m - memory.distance_m : memory.distance_m;
  if (memory.turns >= patrol_turns || (!path.loop && left_m < arrived_m)) return true;
  return enemy != nullptr &&
         std::abs(way_along(path, memory.distance_m, path.locate(enemy->position()).distance_m)) <
             arrived_m;
}

sim::Move patrol(const Situation& seen, ArenaMemory& memory, Navigator& navigator, double speed) {
  constexpr double spacing_m = 5;
  constexpr double join_ahead_m = 18;
  const content::Path& path = seen.atlas.map().paths[memory.path];
  const Vec2 here = seen.self.position();
  const double now = seen.self.speed();
  memory.distance_m = path.locate(here, memory.distance_m, now + join_ahead_m).distance_m;
  const auto ahead = [&](double by_m) {
    return path.at(memory.distance_m + (memory.forward ? by_m : -by_m));
  };

  const content::PathPoint abreast = ahead(0);
  const content::PathPoint join = ahead(join_ahead_m);
  const Target rejoin{join.position, heading_of(memory.forward ? join.tangent : -join.tangent)};
  if (distance(here, abreast.position) > std::max(abreast.left_m, abreast.right_m) + spacing_m) {
    return navigate(seen, navigator, {join.position});
  }
  if (const auto move = recover(seen, navigator, rejoin)) return *move;

  const double reach_m = 2 * (now + seen.vehicle.drive) + square(now) / seen.vehicle.grip;
  std::vector<CoursePoint> course{{abreast.position, speed}};
  for (int i = 1; i * spacing_m < reach_m + join_ahead_m; ++i) {
    const Vec2 position = ahead(i * spacing_m).position;
    if (position == course.back().position) {
      course.back().speed = 0;
      break;
    }
    course.push_back({position, speed});
  }
  if (course.size() < 2) return halt(seen);
  const sim::Move move = drive_course(seen, course, {.speed_reason = "an enemy being near"});
  if (seen.explanation != nullptr) {
    seen.explanation->saw.push_back(fmt::format("no enemy to chase, so patrols \"{}\"", path.name));
  }
  return move;
}

sim::Move search(const Situation& seen, ArenaMemory& memory, Navigator& navigator) {
  const sim::SeenCar* enemy = nearest_enemy(seen);
  const double apart_m = enemy ? distance(enemy->position(), seen.self.position()) : infinity;
  const bool hunt_is_over = memory.task == ArenaTask::hunt && memory.turns >= hunt_turns &&
                            (enemy == nullptr || !seen.setting.terrain.clear_between(
                                                     seen.self.position(), enemy->position()));
  if (memory.task == ArenaTask::chase || hunt_is_over) {
    memory = choose_patrol(seen, enemy);
  }
  if (memory.task == ArenaTask::patrol && patrol_is_over(seen, memory, enemy)) {
    const bool a_long_way_round =
        seen.atlas.map().paths[memory.path].walls && apart_m > hunting_range_m;
    memory = enemy == nullptr || a_long_way_round ? choose_patrol(seen, enemy)
                                                  : ArenaMemory{ArenaTask::hunt};
  }
  ++memory.turns;
  if (memory.task == ArenaTask::patrol) {
    return patrol(seen, memory, navigator, apart_m > hunting_range_m ? infinity : alert_speed);
  }
  if (enemy == nullptr) {
    seen.explain("wait", [] { return "there is no enemy, and no path to patrol"; });
    return halt(seen);
  }
  if (seen.explanation != nullptr) {
    seen.explanation->saw.push_back(fmt::format("no enemy to chase, so hunts car {}", enemy->id));
  }
  if (is_cut_off(navigator) && seen.self.speed() < 1) {
    // No way leads to the enemy, but there may be a line of fire through a gap.
    if (const auto place = firing_position(seen, *enemy)) memory = {.detour = place};
  }
  sim::Move move = navigate(seen, navigator, {enemy->position()});
  if (apart_m < hunting_range_m) {
    const double speed = seen.self.speed();
    move.throttle = std::min(move.throttle, seen.vehicle.throttle_for(alert_speed - speed, speed));
  }
  return move;
}

}  // namespace
}  // namespace wreckon::ai::fight

namespace wreckon::ai {

sim::Move drive_in_arena(const Situation& seen, ArenaMemory& memory, Navigator& navigator,
                         double urgency) {
  if (const auto move = fight::go_to_rearm(seen, memory, navigator)) return *move;
  // A detour may hide the enemy for a while.
  const sim::SeenCar* target = choose_target(seen);
  if (target == nullptr && memory.detour) target = nearest_enemy(seen);
  if (target == nullptr) return fight::search(seen, memory, navigator);

  if (memory.task != ArenaTask::chase) memory = {.idle_at = seen.self.position()};
  if (const auto move = fight::break_standoff(seen, *target, memory, navigator)) return *move;
  navigator = {};
  return attack(seen, *target, urgency);
}

}  // namespace wreckon::ai
