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

/// `t` runs from 0 to 1.
inline Pose pose_at(const Track& track, double t) {
  const int slice = std::min(static_cast<int>(t * slices_per_turn), slices_per_turn - 1);
  const Pose& from = slice == 0 ? track.start : track.poses[slice - 1];
  const Pose& to = track.poses[slice];
  const double part = t * slices_per_turn - slice;
  return {lerp(from.position, to.position, part), std::lerp(from.heading, to.heading, part)};
}

/// By the car's centre.
inline Aabb area_crossed(const Track& track) {
  Aabb area = around(track.start.position);
  for (const Pose& pose : track.poses) area = merge(area, around(pose.position));
  return area;
}

}  // namespace wreckon::sim::combat
