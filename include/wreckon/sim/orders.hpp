#pragma once

#include <optional>
#include <vector>

#include "wreckon/core/ids.hpp"
#include "wreckon/sim/motion.hpp"

namespace wreckon::sim {

struct Shot {
  std::size_t weapon = 0;       ///< a position in the car's `weapons`
  std::optional<CarId> target;  ///< absent for a dropped weapon
};
BOOST_DESCRIBE_STRUCT(Shot, (), (weapon, target))

/// What one car does in one turn, whoever decided it.
struct Orders {
  Move move;
  std::vector<Shot> fire;
};

}  // namespace wreckon::sim
