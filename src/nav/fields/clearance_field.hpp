#pragma once

#include "wreckon/nav/grid.hpp"

namespace wreckon::nav {

/// The distance from each cell's centre to the nearest wall, up to `cap_m`, row by row.
std::vector<float> measure_clearance(const Frame& frame, std::span<const Segment> walls,
                                     double cap_m);

}  // namespace wreckon::nav
