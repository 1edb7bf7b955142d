#pragma once

#include "model.hpp"

namespace wreckon::sim::physics {

// Box2D's shapes touch at 2 cm.
inline constexpr double touching_m = 0.03;

/// One car on its way through the turn.
struct Mover {
  const Car* car = nullptr;  ///< as it began the turn
  Vehicle vehicle;
  Ground ground;
  Handling handling{};
  Footing footing{};
  /// The present slice: its start, then the end of each step.
  std::array<Body, steps_per_slice + 1> path{};
  /// It is pressing on something, and at most creeping along it. For this many slices it keeps the
  /// same pace without Box2D, unless something touches it.
  int steady_slices = 0;

  Vec2 origin() const { return car->position(); }
  Vec2 velocity_at(std::size_t step) const { return {path[step].vx, path[step].vy}; }
  /// No point of the body moves faster than this about its centre.
  double whirl_at(std::size_t step) const {
    return std::abs(path[step].spin) *
           length({vehicle.chassis->length_m, vehicle.chassis->width_m}) / 2;
  }
  Slice slice() const { return begin_slice(path.front(), handling, footing); }
  Box box_at(std::size_t step) const {
    return body_of(*vehicle.chassis, sample_of(path[step], car->motion.pose));
  }

  // Each writes the path's next step.
  void keep_pace(std::size_t step) { coast(path[step + 1] = path[step]); }
  void fly(std::size_t step) {
    apply_tyres(path[step + 1] = path[step], handling, slice());
    coast(path[step + 1]);
  }
};

}  // namespace wreckon::sim::physics
