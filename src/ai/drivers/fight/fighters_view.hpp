#pragma once

#include "look_ahead/stopping.hpp"

namespace wreckon::ai::fight {

inline constexpr Margins margins{.wall_m = 0, .car_m = 0.4, .object_m = 0.3};

/// All that a fighter must not drive into, apart from the enemy that it is fighting.
inline LookAhead look_past(const Situation& seen, const sim::SeenCar& enemy) {
  constexpr std::size_t most_cars = 16;
  LookAhead look(seen, most_cars);
  for (Obstacle& obstacle : look.obstacles()) {
    // Cars in a fight hold no course for long.
    if (obstacle.driven() && obstacle.is_moving()) obstacle.last_slice = checked_slices;
  }
  look.ignore(enemy.id);
  return look;
}

}  // namespace wreckon::ai::fight
