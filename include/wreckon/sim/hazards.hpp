#pragma once

#include "wreckon/sim/world.hpp"

namespace wreckon::sim {

/// How hard a loose mine or spikes slow down, in m/s². No car brakes as hard, so a dropped weapon
/// always falls behind.
inline constexpr double hazard_friction = 20;

/// It takes the grip of a car whose centre is on it. Any other goes off when a car touches it.
inline bool is_slippery(const Hazard& hazard) { return hazard.kind == content::WeaponKind::oil; }

/// Where a hazard will have slid to after `seconds`, if it meets no wall.
inline Vec2 position_after(const Hazard& hazard, double seconds) {
  const double speed = length(hazard.velocity);
  if (speed == 0) return hazard.position;
  const double sliding_s = std::min(seconds, speed / hazard_friction);
  return hazard.position +
         hazard.velocity * (sliding_s - hazard_friction * square(sliding_s) / (2 * speed));
}

}  // namespace wreckon::sim
