#pragma once

#include <algorithm>
#include <array>
#include <boost/describe/class.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

namespace wreckon {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Vec2 {
  double x = 0;
  double y = 0;
  bool operator==(const Vec2&) const = default;
};
BOOST_DESCRIBE_STRUCT(Vec2, (), (x, y))

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
constexpr Vec2 operator*(Vec2 a, double k) { return {a.x * k, a.y * k}; }
constexpr Vec2 operator*(double k, Vec2 a) { return a * k; }
constexpr Vec2 operator/(Vec2 a, double k) { return {a.x / k, a.y / k}; }
constexpr Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }
constexpr Vec2& operator-=(Vec2& a, Vec2 b) { return a = a - b; }

constexpr double square(double x) { return x * x; }
constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
/// Positive when `b` points to the left of `a`.
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr Vec2 left_of(Vec2 a) { return {-a.y, a.x}; }
constexpr Vec2 lerp(Vec2 a, Vec2 b, double t) { return a + (b - a) * t; }
constexpr double length_squared(Vec2 a) { return dot(a, a); }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline double distance(Vec2 a, Vec2 b) { return length(b - a); }
/// The zero vector has no direction, and gives +x.
inline Vec2 unit(Vec2 a) {
  const double size = length(a);
  return size > 0 ? a / size : Vec2{1, 0};
}
inline Vec2 direction(double heading) { return {std::cos(heading), std::sin(heading)}; }
inline double heading_of(Vec2 a) { return std::atan2(a.y, a.x); }
/// From the frame whose x axis is the unit vector `facing` to the world's, and back.
constexpr Vec2 rotate(Vec2 a, Vec2 facing) { return facing * a.x + left_of(facing) * a.y; }
constexpr Vec2 unrotate(Vec2 a, Vec2 facing) { return {dot(facing, a), cross(facing, a)}; }
/// The same angle within [-pi, pi].
inline double wrap_angle(double angle) {
  return std::abs(angle) <= pi ? angle : std::remainder(angle, 2 * pi);
}

struct Pose {
  Vec2 position;
  double heading = 0;
  bool operator==(const Pose&) const = default;
};
BOOST_DESCRIBE_STRUCT(Pose, (), (position, heading))

/// An upright rectangle. The default is empty, and merges as nothing.
struct Aabb {
  Vec2 low{infinity, infinity};
  Vec2 high{-infinity, -infinity};

  constexpr Vec2 centre() const { return (low + high) * 0.5; }
  constexpr Vec2 size() const { return high - low; }
  constexpr Aabb grown(double by) const { return {low - Vec2{by, by}, high + Vec2{by, by}}; }
  constexpr Aabb shifted(Vec2 by) const { return {low + by, high + by}; }
};

constexpr Aabb around(Vec2 point, double radius = 0) { return Aabb{point, point}.grown(radius); }
constexpr Aabb merge(const Aabb& a, const Aabb& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y)}};
}
constexpr bool overlaps(const Aabb& a, const Aabb& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}
constexpr bool contains(const Aabb& area, Vec2 point) { return overlaps(area, {point, point}); }

struct Segment {
  Vec2 a;
  Vec2 b;
};

/// A rectangle at any angle, such as a car's body.
struct Box {
  Vec2 centre;
  Vec2 facing{1, 0};  ///< unit
  double half_length = 0;
  double half_width = 0;

  constexpr Box grown(double by) const {
    return {centre, facing, half_length + by, half_width + by};
  }
  /// How far the box extends from its centre along `axis`, in lengths of `axis`.
  double reach(Vec2 axis) const {
    return half_length * std::abs(dot(facing, axis)) + half_width * std::abs(cross(facing, axis));
  }
  double radius() const { return length({half_length, half_width}); }
  /// Anticlockwise from the front left.
  std::array<Vec2, 4> corners() const;
};

/// Vertices in order, the last joined to the first.
using Polygon = std::vector<Vec2>;

constexpr Aabb bounds_of(const Segment& s) { return merge(around(s.a), around(s.b)); }
inline Aabb bounds_of(const Box& box) {
  const Vec2 half{box.reach({1, 0}), box.reach({0, 1})};
  return {box.centre - half, box.centre + half};
}
Aabb bounds_of(std::span<const Vec2> points);

/// The widest gap along any separating axis: never more than the true distance, and negative
/// exactly when the shapes overlap.
inline double separation(const Box& a, const Box& b) {
  const Vec2 apart = b.centre - a.centre;
  const double along = std::abs(dot(a.facing, b.facing));
  const double across = std::abs(cross(a.facing, b.facing));
  const auto gap = [&](const Box& own, const Box& other) {
    return std::max(std::abs(dot(own.facing, apart)) - own.half_length - other.half_length * along -
                        other.half_width * across,
                    std::abs(cross(own.facing, apart)) - own.half_width -
                        other.half_length * across - other.half_width * along);
  };
  return std::max(gap(a, b), gap(b, a));
}

inline bool overlaps(const Box& a, const Box& b) { return separation(a, b) <= 0; }

inline bool overlaps(const Box& box, const Segment& s) {
  const Vec2 middle = unrotate((s.a + s.b) * 0.5 - box.centre, box.facing);
  const Vec2 half = unrotate((s.b - s.a) * 0.5, box.facing);
  return std::abs(middle.x) <= box.half_length + std::abs(half.x) &&
         std::abs(middle.y) <= box.half_width + std::abs(half.y) &&
         std::abs(cross(half, middle)) <=
             box.half_length * std::abs(half.y) + box.half_width * std::abs(half.x);
}

inline bool overlaps(const Aabb& area, const Segment& s) {
  return overlaps(Box{area.centre(), {1, 0}, area.size().x / 2, area.size().y / 2}, s);
}

/// How far along `s`, from 0 to 1, its nearest point to `point` lies.
inline double nearest_fraction(const Segment& s, Vec2 point) {
  const double size = length_squared(s.b - s.a);
  return size > 0 ? std::clamp(dot(point - s.a, s.b - s.a) / size, 0.0, 1.0) : 0.0;
}
inline Vec2 nearest_point(const Segment& s, Vec2 point) {
  return lerp(s.a, s.b, nearest_fraction(s, point));
}
inline double distance(const Segment& s, Vec2 point) {
  return distance(nearest_point(s, point), point);
}
/// Zero inside the box.
double distance(const Box& box, Vec2 point);

/// How far along `ray`, from 0 to 1, it first meets the shape. Parallel segments never meet.
std::optional<double> intersect(const Segment& ray, const Segment& s);
std::optional<double> intersect(const Segment& ray, const Box& box);

bool contains(std::span<const Vec2> polygon, Vec2 point);
/// Positive for an anticlockwise polygon.
double signed_area(std::span<const Vec2> polygon);

}  // namespace wreckon
