#pragma once

#include <string>
#include <vector>

#include "wreckon/sim/orders.hpp"

namespace wreckon::ai {

/// What one driver saw, chose and why, for designers. Asking for it changes no decision.
struct Explanation {
  CarId car = 0;
  std::vector<std::string> saw;
  std::string decision;  ///< a word or two, such as "follow", "evade" or "ram"
  std::string why;
  std::vector<Pose> look_ahead;  ///< where it expects to be over the next two seconds
  sim::Orders orders;
};

}  // namespace wreckon::ai
