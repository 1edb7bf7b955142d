#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "wreckon/content/terrain.hpp"

namespace wreckon::content {

/// Drops each point that is too near the one before, and for a closed line those near the first.
std::vector<Vec2> without_repeats(std::span<const Vec2> points, bool closed);
/// Drops the points at which an open line goes straight on.
std::vector<Vec2> without_straight_joints(std::span<const Vec2> points);

bool in_one_line(std::span<const Vec2> points, double tolerance_m);

/// Whether a line is far too small to be in metres, and lies where longitudes and latitudes do.
bool look_like_degrees(std::span<const Vec2> points);
inline constexpr std::string_view degrees_advice =
    "the points look like degrees of longitude and latitude, but must be metres; save the line as "
    "GeoJSON (.geojson), which is read in degrees";

Polygon rectangle_outline(const Aabb& area);
/// A thin rectangle that covers whatever `without_repeats` merged into the ends of `spine`.
Polygon strip_round(const Segment& spine);
/// Within a few centimetres of the ellipse, for any of the size of a building.
Polygon ellipse_outline(Vec2 centre, Vec2 radii);

/// Adds a wall for each step of a line without repeats, in pieces short enough to index well.
void add_walls(std::span<const Vec2> points, bool closed, std::vector<Wall>& walls);

}  // namespace wreckon::content
