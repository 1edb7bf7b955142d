#pragma once

#include "wreckon/core/geometry.hpp"

// How fast a point with a friction circle can go. Grip and braking are in m/s².
namespace wreckon::nav {

/// Stands for "no limit" where speeds are squared and interpolated.
inline constexpr double unlimited_speed = 1000;

inline double cornering_speed(double grip, double curvature) {
  return std::min(unlimited_speed, std::sqrt(grip / std::abs(curvature)));
}

/// What is left for the pedals when cornering takes `lateral`.
inline double spare_grip(double grip, double lateral) {
  return std::sqrt(std::max(0.0, square(grip) - square(lateral)));
}

/// The speed that is `length_m` of hard acceleration away from `speed`, in a bend. Read backward,
/// it is the speed from which a car can still brake to `speed`.
inline double speed_after(double speed, double length_m, double curvature, double grip,
                          double pedal) {
  const double acceleration = std::min(pedal, spare_grip(grip, square(speed) * curvature));
  return std::sqrt(square(speed) + 2 * acceleration * length_m);
}

}  // namespace wreckon::nav
