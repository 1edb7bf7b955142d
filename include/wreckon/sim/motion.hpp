#pragma once

#include "wreckon/core/geometry.hpp"

namespace wreckon::sim {

// A turn is one second. Tracks have a pose, and the ground is felt anew, once a slice.
inline constexpr int slices_per_turn = 10;
inline constexpr int steps_per_slice = 6;
inline constexpr int steps_per_turn = slices_per_turn * steps_per_slice;
inline constexpr double slice_s = 1.0 / slices_per_turn;
inline constexpr double step_s = 1.0 / steps_per_turn;

/// The controls, each from -1 to 1, held for a whole turn.
struct Move {
  double steer = 0;     ///< positive turns left
  double throttle = 0;  ///< negative brakes, or reverses a car that is at rest or reversing
  bool operator==(const Move&) const = default;
};
BOOST_DESCRIBE_STRUCT(Move, (), (steer, throttle))

struct Motion {
  Pose pose;
  Vec2 velocity;
  double spin = 0;  ///< rad/s, anticlockwise
  bool operator==(const Motion&) const = default;
};
BOOST_DESCRIBE_STRUCT(Motion, (), (pose, velocity, spin))

}  // namespace wreckon::sim
