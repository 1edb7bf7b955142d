#include "wreckon/content/zone.hpp"

#include <algorithm>

#include "outlines.hpp"

namespace wreckon::content {
namespace {

Segment edge_after(const Polygon& polygon, std::size_t i) {
  return {polygon[i], polygon[(i + 1) % polygon.size()]};
}

/// How far `point` is from the outline: negative outside it.
double depth_within(const Polygon& polygon, Vec2 point) {
  double nearest_m = infinity;
  for (std::size_t i = 0; i < polygon.size(); ++i)
    nearest_m = std::min(nearest_m, distance(edge_after(polygon, i), point));
  return contains(polygon, point) ? nearest_m : -nearest_m;
}

/// The middle of the longest piece of the line at `y` that lies inside.
std::optional<Vec2> middle_of_row(const Polygon& polygon, double y) {
  std::vector<double> crossings;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const auto [a, b] = edge_after(polygon, i);
    if ((a.y > y) != (b.y > y)) crossings.push_back(lerp(a, b, (y - a.y) / (b.y - a.y)).x);
  }
  std::ranges::sort(crossings);
  std::optional<Vec2> middle;
  double longest_m = 0;
  for (std::size_t i = 1; i < crossings.size(); i += 2) {
    if (crossings[i] - crossings[i - 1] <= longest_m) continue;
    longest_m = crossings[i] - crossings[i - 1];
    middle = {(crossings[i] + crossings[i - 1]) / 2, y};
  }
  return middle;
}

}  // namespace

Zone Zone::of_polygon(Polygon polygon) {
  // The middle of the bounds may be outside, as in an L or a U. It is kept unless a row does
  // better.
  constexpr int rows = 16;
  constexpr double clearly_better = 1.05;
  const Aabb bounds = bounds_of(polygon);
  Zone zone{.centre = bounds.centre(), .radius_m = depth_within(polygon, bounds.centre())};
  for (int row = 0; row < rows; ++row) {
    const auto middle = middle_of_row(polygon, bounds.low.y + bounds.size().y * (row + 0.5) / rows);
    const double depth_m = middle ? depth_within(polygon, *middle) : 0;
    if (depth_m <= std::max(zone.radius_m * clearly_better, 0.0)) continue;
    zone.centre = *middle;
    zone.radius_m = depth_m;
  }
  zone.radius_m = std::max(zone.radius_m, 0.0);
  zone.polygon = std::move(polygon);
  return zone;
}

Zone Zone::of_circle(Vec2 centre, double radius_m) {
  return {.polygon = ellipse_outline(centre, {radius_m, radius_m}),
          .is_circle = true,
          .centre = centre,
          .radius_m = radius_m};
}

bool Zone::holds(Vec2 point) const {
  return distance(point, centre) <= radius_m || (!is_circle && contains(polygon, point));
}

bool Zone::meets(const Segment& path) const {
  if (distance(path, centre) <= radius_m) return true;
  if (is_circle) return false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    if (intersect(path, edge_after(polygon, i))) return true;
  }
  return holds(path.a);
}

}  // namespace wreckon::content
