#include "standoff.hpp"

#include <fmt/core.h>

#include "arms.hpp"
#include "look_ahead/obstacle.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::fight {
namespace {

constexpr int most_idle_turns = 5;
constexpr int most_idle_turns_in_a_melee = 20;
constexpr int longest_detour_turns = 30;
constexpr int run_up_turns = 5;
constexpr int setting_off_turns = 12;

/// A planning driver that has only its bumper left to fight with.
bool can_only_ram(const Situation& seen) {
  return seen.driver.tactics != content::Tactics::simple && longest_range_m(seen) == 0;
}

bool is_firing(const Situation& seen) {
  return std::ranges::any_of(
      seen.own.weapons, [](const sim::MountedWeapon& gun) { return gun.last_target.has_value(); });
}

/// Neither getting anywhere nor firing, as when a wreck or a narrow gap lies between two cars. A
/// car that can only ram is idle while it is too slow to do harm.
bool is_idle(const Situation& seen, const ArenaMemory& memory) {
  constexpr double standing_m = 7;
  constexpr double harmless_speed = 13;
  if (can_only_ram(seen)) return seen.self.speed() < harmless_speed;
  return distance(seen.self.position(), memory.idle_at) < standing_m && !is_firing(seen);
}

/// Among so many live cars, a planned route would be out of date before it was driven.
bool is_in_a_melee(const Situation& seen) {
  constexpr double near_m = 20;
  constexpr int crowd = 4;
  return std::ranges::count_if(
             seen.view.cars_in(around(seen.self.position(), near_m)), [&](const sim::SeenCar* car) {
               return car->active() && distance(car->position(), seen.self.position()) < near_m;
             }) >= crowd;
}

/// Open ground, away from `target`, from which to turn and charge.
Vec2 end_of_run_up(const Situation& seen, const sim::SeenCar& target) {
  constexpr int bearings = 12;
  constexpr double run_up_m = 50;
  constexpr double turning_room_m = 12;
  constexpr double turning_round_m = 30;
  constexpr double least_run_m = 15;
  // So that a place that it could not get to is not chosen for ever.
  constexpr double whim_m = 15;
  Dice dice = seen.dice("run-up");
  const Vec2 here = seen.self.position();
  Vec2 best = here;
  double most_m = -infinity;
  for (int i = 0; i < bearings; ++i) {
    const double turn = 2 * pi * i / bearings;
    const Vec2 way = direction(seen.self.motion.pose.heading + turn);
    const double room_m =
        run_up_m * seen.setting.terrain.raycast({here, here + way * run_up_m}).value_or(1);
    const Vec2 end = here + way * std::max(0.0, room_m - turning_room_m);
    const double worth_m = distance(end, target.position()) + turning_round_m * std::cos(turn) / 2 +
                           dice.uniform(0, whim_m) -
                           (distance(end, here) < least_run_m ? run_up_m : 0);
    if (worth_m > most_m) std::tie(best, most_m) = std::pair(end, worth_m);
  }
  return best;
}

}  // namespace

std::optional<Vec2> firing_position(const Situation& seen, const sim::SeenCar& target) {
  constexpr int tries = 32;
  constexpr double least_move_m = 12;
  constexpr double nearest_m = 10;
  constexpr double farthest_m = 35;
  const Vec2 here = seen.self.position();
  const std::vector<Box> wrecks =
      standing_near(seen, Standing::wrecks, distance(here, target.position()) + farthest_m);
  Dice dice = seen.dice("firing position");
  std::optional<Vec2> best;
  double least_m = infinity;
  for (int i = 0; i < tries; ++i) {
    const Vec2 place =
        target.position() + direction(dice.uniform(-pi, pi)) * dice.uniform(nearest_m, farthest_m);
    const double drive_m =
        distance(here, place) * (seen.setting.terrain.clear_between(here, place) ? 1 : 2);
    const auto hides = [&](const Box& wreck) {
      return overlaps(wreck.grown(0.5), Segment{place, target.position()});
    };
    if (distance(here, place) < least_move_m || drive_m >= least_m ||
        seen.atlas.fields().clearance(place) < seen.vehicle.chassis->width_m ||
        !seen.setting.terrain.clear_between(place, target.position()) ||
        std::ranges::any_of(wrecks, hides)) {
      continue;
    }
    std::tie(best, least_m) = std::pair(place, drive_m);
  }
  return best;
}

std::optional<sim::Move> break_standoff(const Situation& seen, const sim::SeenCar& target,
                                        ArenaMemory& memory, Navigator& navigator) {
  constexpr double at_the_detour_m = 5;
  ++memory.turns;
  const bool has_run_up =
      can_only_ram(seen) && memory.turns > run_up_turns && seen.self.speed() > at_the_detour_m;
  const bool never_set_off =
      memory.turns > setting_off_turns && distance(seen.self.position(), memory.idle_at) < 1;
  if (memory.detour
          ? is_firing(seen) || has_run_up || never_set_off || memory.turns > longest_detour_turns ||
                distance(seen.self.position(), *memory.detour) < at_the_detour_m
          : !is_idle(seen, memory)) {
    memory = {.idle_at = seen.self.position()};
  }
  if (!memory.detour) {
    if (memory.turns < most_idle_turns ||
        (memory.turns < most_idle_turns_in_a_melee && is_in_a_melee(seen)))
      return std::nullopt;
    const auto position = can_only_ram(seen) ? std::nullopt : firing_position(seen, target);
    memory = {.idle_at = seen.self.position(),
              .detour = position ? *position : end_of_run_up(seen, target)};
  }
  // A place that it cannot get to is no reason to retire.
  navigator.failures.clear();
  const sim::Move move = navigate(seen, navigator, {*memory.detour});
  if (seen.explanation != nullptr) {
    seen.explanation->saw.push_back(
        fmt::format("a standoff with car {}, so it drives off to attack anew", target.id));
  }
  return move;
}

}  // namespace wreckon::ai::fight
