#pragma once

#include "car/yard.hpp"

namespace wreckon::nav::car {

/// Searches from `start`, and from the goal too if it has a heading. `query.to` is in the yard's
/// coordinates, and so are the route and the trace.
Plan hybrid_search(const Yard& yard, const CarQuery& query, const Pose& start, Effort effort,
                   Trace* trace);

}  // namespace wreckon::nav::car
