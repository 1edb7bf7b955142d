#pragma once

#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/world.hpp"

namespace wreckon::sim::combat {

inline Track track_or_standstill(const Outcome& outcome, const Car& car) {
  if (const Track* track = outcome.track_of(car.id)) return *track;
  Track still{car.id, car.motion.pose, {}};
  still.poses.fill(car.motion.pose);
  return still;
}

/// By the car's centre.
inline Aabb area_crossed(const Track& track) {
  Aabb area = around(track.start.position);
  for (const Pose& pose : track.poses) area = merge(area, around(pose.position));
  return area;
}

}  // namespace wreckon::sim::combat
