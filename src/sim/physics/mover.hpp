#pragma once

#include <vector>

#include "model.hpp"

namespace wreckon::sim::physics {

/// One car on its way through the turn.
struct Mover {
  const Car* car = nullptr;  ///< as it began the turn
  Vehicle vehicle;
  Ground ground;
  Handling<float> handling{};
  Footing<float> footing{};
  /// The present slice: its start, then the end of each step.
  std::array<Body<float>, steps_per_slice + 1> path{};
  /// It is pressing on something that does not give, and stays put until something touches it.
  bool jammed = false;

  Vec2 origin() const { return car->position(); }
  Box box_at(std::size_t step) const {
    return body_of(*vehicle.chassis, sample_of(path[step], car->motion.pose));
  }
};

}  // namespace wreckon::sim::physics
