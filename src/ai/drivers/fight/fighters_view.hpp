#pragma once

#include "look_ahead/stopping.hpp"

namespace wreckon::ai::fight {

inline constexpr Margins margins{.wall_m = 0.8, .car_m = 0.4, .object_m = 0.3};

/// Such a driver thinks harder.
inline bool is_skilled(const content::Driver& driver) {
  constexpr double high_skill = 0.8;
  return driver.tactics == content::Tactics::planning && driver.skill >= high_skill;
}

/// All that a fighter must not drive into, apart from an enemy that it means to ram, or
/// that is coming for it and may be anywhere after the turn.
inline LookAhead look_past(const Situation& seen, const sim::SeenCar& enemy, bool rams) {
  constexpr std::size_t most_cars = 16;
  constexpr double slow_speed = 3;
  LookAhead look(seen, most_cars);
  for (Obstacle& obstacle : look.obstacles()) {
    // Cars in a fight hold no course for long.
    if (obstacle.driven() && obstacle.is_moving()) obstacle.last_slice = checked_slices;
  }
  if (rams ||
      dot(enemy.motion.velocity, unit(seen.self.position() - enemy.position())) > slow_speed)
    look.ignore(enemy.id);
  return look;
}

/// A stop, if that is better than a move that leads to `feared`.
inline std::optional<sim::Move> stop_for(const Situation& seen, const sim::SeenCar& enemy,
                                         const std::optional<Contact>& feared) {
  if (!feared || seen.self.speed() < moving_speed ||
      (feared->kind != ContactKind::wall && feared->severity() < hard_crash_speed))
    return std::nullopt;
  return stop_instead(look_past(seen, enemy, false), *feared, margins);
}

}  // namespace wreckon::ai::fight
