#include "check/inspection.hpp"

namespace wreckon::cli::check {
namespace {

bool straddles(const Segment& line, const Segment& other) {
  constexpr double touching_m = 1e-4;
  const Vec2 along = unit(line.b - line.a);
  const double a = cross(along, other.a - line.a);
  const double b = cross(along, other.b - line.a);
  return std::min(a, b) < -touching_m && std::max(a, b) > touching_m;
}

/// Touching itself does not count.
std::optional<Vec2> self_crossing(const Polygon& polygon) {
  const auto side = [&](std::size_t i) {
    return Segment{polygon[i], polygon[(i + 1) % polygon.size()]};
  };
  std::vector<Aabb> bounds(polygon.size());
  for (std::size_t i = 0; i < polygon.size(); ++i) bounds[i] = bounds_of(side(i));
  const SpatialIndex index(bounds);
  std::optional<Vec2> crossing;
  // A star of thousands of spikes would take quadratic time, and a crossing that is missed does no
  // harm beyond the shape itself.
  constexpr long tests_per_side = 200;
  long tests_left = tests_per_side * std::ssize(polygon);
  for (std::size_t i = 0; i < polygon.size() && !crossing && tests_left > 0; ++i) {
    index.any_in(bounds[i], [&](std::size_t j) {
      --tests_left;
      if (j <= i + 1 || !straddles(side(i), side(j)) || !straddles(side(j), side(i))) return false;
      crossing = lerp(side(i).a, side(i).b, intersect(side(i), side(j)).value_or(0));
      return true;
    });
  }
  return crossing;
}

}  // namespace

void find_crossed_outlines(Inspection& inspection) {
  for (std::size_t i = 0; i < inspection.origins.obstacles.size() && !inspection.full(); ++i) {
    if (const auto at = self_crossing(inspection.map().obstacles[i].polygon)) {
      inspection.report("crossed_outline", inspection.origins.obstacles[i], *at,
                        "the outline crosses itself; list its points in order round the shape");
    }
  }
}

}  // namespace wreckon::cli::check
