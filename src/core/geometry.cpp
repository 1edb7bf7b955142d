#include "wreckon/core/geometry.hpp"

namespace wreckon {

std::array<Vec2, 4> Box::corners() const {
  const Vec2 ahead = facing * half_length;
  const Vec2 left = left_of(facing) * half_width;
  return {centre + ahead + left, centre - ahead + left, centre - ahead - left,
          centre + ahead - left};
}

Aabb bounds_of(std::span<const Vec2> points) {
  Aabb bounds;
  for (const Vec2 point : points) bounds = merge(bounds, around(point));
  return bounds;
}

double distance(const Box& box, Vec2 point) {
  const Vec2 local = unrotate(point - box.centre, box.facing);
  return length({std::max(0.0, std::abs(local.x) - box.half_length),
                 std::max(0.0, std::abs(local.y) - box.half_width)});
}

std::optional<double> intersect(const Segment& ray, const Segment& s) {
  const double turn = cross(ray.b - ray.a, s.b - s.a);
  if (turn == 0) return std::nullopt;
  const double along_ray = cross(s.a - ray.a, s.b - s.a) / turn;
  const double along_segment = cross(s.a - ray.a, ray.b - ray.a) / turn;
  if (along_ray < 0 || along_ray > 1 || along_segment < 0 || along_segment > 1) return std::nullopt;
  return along_ray;
}

std::optional<double> intersect(const Segment& ray, const Box& box) {
  const Vec2 from = unrotate(ray.a - box.centre, box.facing);
  const Vec2 travel = unrotate(ray.b - ray.a, box.facing);
  double enter = 0;
  double leave = 1;
  const auto clip = [&](double start, double step, double half) {
    if (step == 0) return std::abs(start) <= half;
    const double reach = std::copysign(half, step);
    enter = std::max(enter, (-reach - start) / step);
    leave = std::min(leave, (reach - start) / step);
    return enter <= leave;
  };
  if (clip(from.x, travel.x, box.half_length) && clip(from.y, travel.y, box.half_width))
    return enter;
  return std::nullopt;
}

bool contains(std::span<const Vec2> polygon, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0, before = polygon.size() - 1; i < polygon.size(); before = i++) {
    const Vec2 a = polygon[before] - point;
    const Vec2 b = polygon[i] - point;
    if ((a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0)) inside = !inside;
  }
  return inside;
}

double signed_area(std::span<const Vec2> polygon) {
  double twice = 0;
  // Measured from the first vertex, so that survey coordinates keep their precision.
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  }
  return twice / 2;
}

}  // namespace wreckon
