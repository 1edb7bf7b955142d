#pragma once

#include "wreckon/content/path.hpp"

namespace wreckon::content {

/// Waypoints nearer together than this are one point.
inline constexpr double min_waypoint_gap_m = 0.1;

/// Fills in the path's centre line, length and milestones, and each waypoint's distance. It needs
/// two waypoints, or three for a loop, with none repeating the one before.
void trace_centre_line(Path& path, bool smooth);

}  // namespace wreckon::content
