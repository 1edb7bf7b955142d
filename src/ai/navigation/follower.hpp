#pragma once

#include "wreckon/ai/situation.hpp"
#include "wreckon/nav/route.hpp"

namespace wreckon::ai::navigation {

struct Following {
  bool stop_at_end = false;
  bool pushing = false;  ///< other drivers' cars may be shoved aside
};

struct RouteStep {
  sim::Move move;
  Pose end;
  double advance_m = 0;   ///< along the route
  bool ends_run = false;  ///< it is at the end of the route, or at a change of direction
  bool blocked = false;   ///< the car is at rest, and cannot set off without hitting something
};

/// One turn along the route, which is not empty and starts about where the car is. It never looks
/// past a change of direction.
RouteStep follow(const Situation& seen, const nav::Route& route, const Following& following);

}  // namespace wreckon::ai::navigation
