#pragma once

#include "car/search_area.hpp"

namespace wreckon::nav::car {

/// Searches from `start`, and from the goal too if it has a heading. `query.to` is in the area's
/// coordinates, and so are the route and the trace.
Plan hybrid_search(const SearchArea& area, const CarQuery& query, const Pose& start, Effort effort,
                   Trace* trace);

}  // namespace wreckon::nav::car
