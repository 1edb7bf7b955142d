#pragma once

#include <span>

#include "wreckon/sim/setting.hpp"

namespace wreckon::sim {

/// How hard a loose object slows down, in m/s². No car brakes as hard, so a dropped weapon always
/// falls behind.
inline constexpr double object_friction = 20;

/// What a dropped weapon leaves on the ground. It has no id, owner or position yet.
Object object_of(const content::Catalogue& catalogue, content::Index weapon);

/// What `car` leaves behind it, moving as its tail does if it slides.
Object dropped_by(const Setting& setting, const SeenCar& car, content::Index weapon);

/// Whether a driver has reason to keep off it.
inline bool is_hazard(const Object& object) {
  return !object.carrier && (object.effects.harms() || object.effects.changes_traction());
}

/// Where an object will have slid to after `seconds`, if it meets no wall.
inline Vec2 position_after(const Object& object, double seconds) {
  const double speed = length(object.velocity);
  if (speed == 0) return object.position;
  const double sliding_s = std::min(seconds, speed / object_friction);
  return object.position +
         object.velocity * (sliding_s - object_friction * square(sliding_s) / (2 * speed));
}

/// Whether `line` runs through more of these clouds than anyone can see through.
bool is_obscured(std::span<const Object* const> smoke, const Segment& line);

}  // namespace wreckon::sim
