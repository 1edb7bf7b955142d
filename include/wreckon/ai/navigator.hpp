#pragma once

#include <optional>
#include <vector>

#include "wreckon/ai/situation.hpp"

// Driving where no path leads: planned routes, and getting unstuck.
namespace wreckon::ai {

/// A driver's memory of the route that it is on.
struct Navigator {
  std::vector<Vec2> via;  ///< a player's points, still to be passed
  bool gave_up = false;   ///< it has failed too often, and the car should retire
};
BOOST_DESCRIBE_STRUCT(Navigator, (), (via, gave_up))

struct Target {
  Vec2 position;
  std::optional<double> heading;
  double radius_m = 3;  ///< near enough
  bool stop = false;
};

/// One turn's move along a route round whatever is in the way.
sim::Move navigate(const Situation& seen, Navigator& navigator, const Target& target);

/// Every driver calls this first in each turn in which it wants to get somewhere, with a place a
/// little way along its path. It gives a move while the car is stuck or is being freed.
std::optional<sim::Move> recover(const Situation& seen, Navigator& navigator, const Target& rejoin);

/// Drives through `navigator.via`, dropping each point as it is passed, and stops at the last.
sim::Move follow_via(const Situation& seen, Navigator& navigator);

}  // namespace wreckon::ai
