#pragma once

#include <optional>
#include <span>

#include "wreckon/sim/vehicle.hpp"

// The one first-contact test: when does a moving body first come too near something?
namespace wreckon::ai {

inline constexpr std::size_t slices = sim::slices_per_turn;

constexpr double time_of(std::size_t slice) { return static_cast<double>(slice) * sim::slice_s; }

/// A position, and the direction of a body there.
struct Placement {
  Vec2 position;
  Vec2 facing;
};

/// How something is touched. These follow the simulation's own tests.
enum class Shape {
  box,      ///< by any part of a car
  trigger,  ///< by a car's body grown by its radius, as a mine is
  patch,    ///< by a car's centre, as oil is
};

/// A body on its way. It stays at the end of its path.
struct Sweep {
  std::span<const Placement> path;
  Vec2 half_size;               ///< along and across
  std::size_t first_slice = 0;  ///< when it is at the start of its path, counted from now
  std::size_t stride = 1;       ///< slices from one placement to the next
  Shape shape = Shape::box;
  Aabb bounds = area();

  std::size_t slice_of(std::size_t step) const { return first_slice + step * stride; }
  const Placement& at(std::size_t slice) const {
    const std::size_t since = slice - std::min(slice, first_slice);
    return path[std::min(stride == 1 ? since : since / stride, path.size() - 1)];
  }
  Box body(const Placement& at) const { return {at.position, at.facing, half_size.x, half_size.y}; }
  /// From one placement to a later one.
  Sweep part(std::size_t from, std::size_t to) const {
    return {path.subspan(from, to - from + 1), half_size, slice_of(from), stride, shape};
  }
  Aabb area() const;
};

inline Vec2 half_size_of(const content::Chassis& chassis) {
  return {chassis.length_m / 2, chassis.width_m / 2};
}

/// How near is too near. A body that starts nearer than this may stay as near, but go no nearer.
struct Gap {
  double least_m = 0;
  double resolution_m = 1.5;    ///< bodies are tested each time that they have moved this far
  bool from_the_start = false;  ///< starting too near is a touch as well
};

struct Touch {
  double t = 0;          ///< seconds from now
  std::size_t step = 0;  ///< it comes on the way to this placement of the path
  Vec2 position;         ///< of the moving body's centre
  double closing_speed = 0;
  double relative_speed = 0;
  Vec2 normal;  ///< the direction of the blow, away from the moving body
};

/// `other` counts until `last_slice`.
std::optional<Touch> first_touch(const Sweep& own, const Sweep& other, Gap gap,
                                 std::size_t last_slice = SIZE_MAX);

/// A few steps of a sweep, ready to be held against many walls.
class SweptSteps {
 public:
  static constexpr std::size_t most = 5;

  /// Up to `most` steps, from placement `from`.
  SweptSteps(const Sweep& sweep, std::size_t from, Gap gap);

  const Aabb& bounds() const { return bounds_; }
  /// Returns whether the wall is touched before any that it was given earlier.
  bool test(const content::Wall& whole);
  /// For a wall with free ends.
  bool test(const Segment& wall) { return test({wall, wall.b, wall.a}); }
  const std::optional<Touch>& first() const { return first_; }

 private:
  const Sweep& sweep_;
  std::size_t from_;
  std::size_t count_;
  Gap gap_;
  Aabb bounds_;
  std::optional<Box> hull_;                     ///< holds the body through all the steps
  std::optional<std::array<Box, most>> hulls_;  ///< each holds the body all through one step
  std::optional<Touch> first_;
};

std::optional<Touch> first_touch(const Sweep& own, const Segment& wall, Gap gap);

/// How deep, in metres, `own` is in `other` grown by `grown` during the step that ends at `slice`.
double depth_in(const Sweep& own, const Sweep& other, std::size_t slice, Vec2 grown);

}  // namespace wreckon::ai
