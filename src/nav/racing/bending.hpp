#pragma once

#include "corridor.hpp"

namespace wreckon::nav::racing {

/// The quickest line through `corridor` for this chassis: a point on each section.
std::vector<Vec2> bend_through(const Sections& sections, std::span<const Span> corridor,
                               const content::Chassis& chassis);

/// The curvature at `at` of a line through three points.
inline double curvature_through(Vec2 before, Vec2 at, Vec2 after) {
  const double sides =
      length_squared(at - before) * length_squared(after - at) * length_squared(after - before);
  return sides > 0 ? 2 * cross(at - before, after - at) / std::sqrt(sides) : 0;
}

}  // namespace wreckon::nav::racing
