#include "geometry/outlines.hpp"

#include "limits.hpp"

namespace wreckon::content {

std::vector<Vec2> without_repeats(std::span<const Vec2> points, bool closed) {
  const auto apart = [](Vec2 a, Vec2 b) {
    return length_squared(a - b) >= square(min_vertex_gap_m);
  };
  std::vector<Vec2> kept;
  kept.reserve(points.size());
  for (const Vec2 point : points) {
    if (kept.empty() || apart(kept.back(), point)) kept.push_back(point);
  }
  while (closed && kept.size() > 1 && !apart(kept.back(), kept.front())) kept.pop_back();
  return kept;
}

std::vector<Vec2> without_straight_joints(std::span<const Vec2> points) {
  constexpr double straight = 1e-7;  // radians
  std::vector<Vec2> kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i > 0 && i + 1 < points.size()) {
      const Vec2 in = points[i] - kept.back();
      const Vec2 out = points[i + 1] - points[i];
      if (std::abs(cross(in, out)) < straight * dot(in, out)) continue;
    }
    kept.push_back(points[i]);
  }
  return kept;
}

bool in_one_line(std::span<const Vec2> points, double tolerance_m) {
  const auto from_first_m = [&](Vec2 point) { return distance(point, points.front()); };
  const Vec2 along = unit(std::ranges::max(points, {}, from_first_m) - points.front());
  return std::ranges::all_of(points, [&](Vec2 point) {
    return std::abs(cross(along, point - points.front())) < tolerance_m;
  });
}

bool look_like_degrees(std::span<const Vec2> points) {
  const Aabb area = bounds_of(points);
  const double across = std::max(area.size().x, area.size().y);
  const double farthest = std::max(std::abs(area.centre().x), std::abs(area.centre().y));
  return across > 0 && across < 1 && farthest > 1 && farthest <= 180;
}

Polygon rectangle_outline(const Aabb& area) {
  return {area.low, {area.high.x, area.low.y}, area.high, {area.low.x, area.high.y}};
}

Polygon strip_round(const Segment& spine) {
  const Box line{lerp(spine.a, spine.b, 0.5), unit(spine.b - spine.a),
                 distance(spine.a, spine.b) / 2, 0};
  const std::array<Vec2, 4> corners = line.grown(min_vertex_gap_m).corners();
  return {corners.begin(), corners.end()};
}

Polygon ellipse_outline(Vec2 centre, Vec2 radii) {
  constexpr double tolerance_m = 0.05;
  const double needed =
      pi * std::sqrt(std::max(std::abs(radii.x), std::abs(radii.y)) / (2 * tolerance_m));
  const int sides = 4 * static_cast<int>(std::clamp(std::ceil(needed / 4), 3.0, 32.0));
  Polygon outline;
  for (int i = 0; i < sides; ++i) {
    const Vec2 towards = direction(2 * pi * i / sides);
    outline.push_back(centre + Vec2{towards.x * radii.x, towards.y * radii.y});
  }
  return outline;
}

void add_walls(std::span<const Vec2> points, bool closed, std::vector<Wall>& walls) {
  // A long wall's bounds would meet most queries, and Box2D's floats would blur its far end.
  constexpr double longest_wall_m = 64;
  const std::size_t first = walls.size();
  const std::size_t steps = closed ? points.size() : points.size() - 1;
  for (std::size_t i = 0; i < steps && walls.size() <= most_walls; ++i) {
    const Vec2 to = points[(i + 1) % points.size()];
    const int pieces = static_cast<int>(std::ceil(distance(points[i], to) / longest_wall_m));
    Vec2 a = points[i];
    for (int piece = 1; piece <= pieces; ++piece) {
      const Vec2 b =
          piece == pieces ? to : lerp(points[i], to, static_cast<double>(piece) / pieces);
      walls.push_back({{a, b}, b, a});
      a = b;
    }
  }
  const auto link = [](Wall& behind, Wall& ahead) {
    behind.after = ahead.segment.b;
    ahead.before = behind.segment.a;
  };
  for (std::size_t i = first + 1; i < walls.size(); ++i) link(walls[i - 1], walls[i]);
  if (closed && walls.size() > first) link(walls.back(), walls[first]);
}

}  // namespace wreckon::content
