#include "sweep.hpp"

namespace wreckon::ai {
namespace {

// What a body that is already too near may lose to rounding, or to its own turning.
constexpr double slack_m = 0.01;

struct Step {
  Placement from;
  Placement to;

  Vec2 travel() const { return to.position - from.position; }
  Placement at(double share) const {
    if (share == 1) return to;
    return {lerp(from.position, to.position, share), unit(lerp(from.facing, to.facing, share))};
  }
};

double gap_between(const Box& own, Box other, Shape shape) {
  if (shape == Shape::patch) return distance(own.centre, other.centre) - other.half_length;
  if (shape == Shape::trigger) other.facing = own.facing;
  return separation(own, other);
}

/// A test on distance alone, which most steps fail.
[[gnu::always_inline]] inline bool may_come_within(const Step& own, const Step& other,
                                                   double reach_m) {
  const Vec2 closing = own.travel() - other.travel();
  const Vec2 apart = other.to.position - own.to.position + closing / 2;
  return length_squared(apart) < square(reach_m + (std::abs(closing.x) + std::abs(closing.y)) / 2);
}

/// The most that the gap between two bodies can change in one step.
double closing_m(const Sweep& own, const Step& step, const Sweep& other, const Step& its_step) {
  const auto swing_m = [](const Sweep& sweep, const Step& each) {
    return std::abs(cross(each.from.facing, each.to.facing)) *
           (sweep.half_size.x + sweep.half_size.y);
  };
  return length(step.travel() - its_step.travel()) + swing_m(own, step) + swing_m(other, its_step);
}

int tests_in(const Sweep& own, const Step& step, const Step& other, double resolution_m) {
  const double swing_m = std::abs(cross(step.from.facing, step.to.facing)) * own.half_size.x;
  return 1 + static_cast<int>((length(step.travel() - other.travel()) + swing_m) / resolution_m);
}

/// The share of one step after which the bodies are too near, if they come to be.
std::optional<double> share_before_touch(const Sweep& own, const Step& step, const Sweep& other,
                                         const Step& its_step, Gap gap) {
  const int tests = tests_in(own, step, its_step, gap.resolution_m);
  for (int test = 1; test <= tests; ++test) {
    const double share = static_cast<double>(test) / tests;
    const double gap_m =
        gap_between(own.body(step.at(share)), other.body(its_step.at(share)), other.shape);
    if (gap_m >= gap.least_m) {
      // The next few tests cannot use up so wide a gap.
      test += static_cast<int>(std::min<double>(tests, (gap_m - gap.least_m) / gap.resolution_m));
      continue;
    }
    if (gap.from_the_start) return share;
    const double at_first_m =
        gap_between(own.body(own.path.front()), other.body(other.at(own.first_slice)), other.shape);
    if (gap_m < at_first_m - slack_m) return share;
  }
  return std::nullopt;
}

Touch touch_in(const Sweep& own, std::size_t step, double share, Vec2 travel, Vec2 normal) {
  const double step_s = time_of(own.stride);
  return {time_of(own.slice_of(step - 1)) + share * step_s,
          step,
          lerp(own.path[step - 1].position, own.path[step].position, share),
          std::max(0.0, dot(travel, normal)) / step_s,
          length(travel) / step_s,
          normal};
}

/// The direction in which `other` pushes back, reversed: from `own` toward it.
Vec2 normal_at(const Sweep& sweep, const Step& step, const Sweep& its_sweep, const Step& its_step,
               double share, Gap gap) {
  // Just before the touch, the side that is about to be struck is still plain.
  const double before = share - 1.0 / tests_in(sweep, step, its_step, gap.resolution_m);
  const Box own = sweep.body(step.at(before));
  const Box other = its_sweep.body(its_step.at(before));
  const Vec2 apart = other.centre - own.centre;
  const Vec2 axis = std::ranges::max(
      {own.facing, left_of(own.facing), other.facing, left_of(other.facing)}, {},
      [&](Vec2 each) { return std::abs(dot(apart, each)) - own.reach(each) - other.reach(each); });
  return dot(apart, axis) < 0 ? -axis : axis;
}

/// A car slides over a smooth joint, but a corner can stop it dead.
bool meets_a_corner(const Box& body, const content::Wall& wall, Gap gap) {
  constexpr double smooth_cosine = 0.9;
  const auto [a, b] = wall.segment;
  const auto meets = [&](Vec2 before, Vec2 at, Vec2 after) {
    return distance(body, at) <= 2 * std::max(gap.least_m, slack_m) &&
           dot(unit(at - before), unit(after - at)) < smooth_cosine;
  };
  return meets(wall.before, a, b) || meets(a, b, wall.after);
}

Box hull_of(const Sweep& sweep, const Step& step, double margin_m) {
  const Vec2 travel = unrotate(step.travel(), step.to.facing);
  const double swing = std::abs(cross(step.from.facing, step.to.facing));
  return {lerp(step.from.position, step.to.position, 0.5), step.to.facing,
          sweep.half_size.x + std::abs(travel.x) / 2 + swing * sweep.half_size.y + margin_m,
          sweep.half_size.y + std::abs(travel.y) / 2 + swing * sweep.half_size.x + margin_m};
}

/// A box that holds the body at every placement of `path`.
Box hull_along(const Sweep& sweep, std::span<const Placement> path, double margin_m) {
  const Placement& middle = path[path.size() / 2];
  Aabb centres;
  double swing = 0;
  for (const Placement& at : path) {
    centres = merge(centres, around(unrotate(at.position - middle.position, middle.facing)));
    swing = std::max(
        swing, dot(at.facing, middle.facing) > 0 ? std::abs(cross(at.facing, middle.facing)) : 1);
  }
  const Vec2 half = centres.size() / 2 + sweep.half_size;
  return {middle.position + rotate(centres.centre(), middle.facing), middle.facing,
          half.x + swing * sweep.half_size.y + margin_m,
          half.y + swing * sweep.half_size.x + margin_m};
}

Aabb area_along(std::span<const Placement> path, double radius_m) {
  Aabb area;
  for (const Placement& at : path) area = merge(area, around(at.position));
  return area.grown(radius_m);
}

}  // namespace

Aabb Sweep::area() const { return area_along(path, length(half_size)); }

std::optional<Touch> first_touch(const Sweep& own, const Sweep& other, Gap gap,
                                 std::size_t last_slice) {
  if (!overlaps(own.bounds.grown(gap.least_m), other.bounds)) return std::nullopt;
  const double reach_m = length(own.half_size) + length(other.half_size) + gap.least_m;
  double spare_m = 0;  // of the gap, as it was last measured
  for (std::size_t i = 1; i < own.path.size() && own.slice_of(i) <= last_slice; ++i) {
    const Step step{own.path[i - 1], own.path[i]};
    const Step its_step{other.at(own.slice_of(i - 1)), other.at(own.slice_of(i))};
    if (!may_come_within(step, its_step, reach_m)) {
      spare_m = 0;
      continue;
    }
    const double used_m = closing_m(own, step, other, its_step);
    if (spare_m < used_m) {
      spare_m =
          gap_between(own.body(step.from), other.body(its_step.from), other.shape) - gap.least_m;
    }
    spare_m -= used_m;
    if (spare_m >= 0) continue;
    const auto share = share_before_touch(own, step, other, its_step, gap);
    if (!share) continue;
    const Vec2 normal = normal_at(own, step, other, its_step, *share, gap);
    return touch_in(own, i, *share, step.travel() - its_step.travel(), normal);
  }
  return std::nullopt;
}

SweptSteps::SweptSteps(const Sweep& sweep, std::size_t from, Gap gap)
    : sweep_(sweep),
      from_(from),
      count_(std::min(most, sweep.path.size() - 1 - from)),
      gap_(gap),
      bounds_(area_along(sweep.path.subspan(from, count_ + 1),
                         length(sweep.half_size) + gap.least_m)) {}

bool SweptSteps::test(const content::Wall& whole) {
  const Segment& wall = whole.segment;
  const auto step = [&](std::size_t i) {
    return Step{sweep_.path[from_ + i], sweep_.path[from_ + i + 1]};
  };
  if (!hull_) hull_ = hull_along(sweep_, sweep_.path.subspan(from_, count_ + 1), gap_.least_m);
  if (!overlaps(*hull_, wall)) return false;
  if (!hulls_) {
    hulls_.emplace();
    for (std::size_t i = 0; i < count_; ++i) (*hulls_)[i] = hull_of(sweep_, step(i), gap_.least_m);
  }
  for (std::size_t i = 0; i < (first_ ? first_->step - from_ : count_); ++i) {
    if (!overlaps((*hulls_)[i], wall)) continue;
    const Placement middle{lerp(wall.a, wall.b, 0.5), unit(wall.b - wall.a)};
    const Sweep line{.path = {&middle, 1}, .half_size = {distance(wall.a, wall.b) / 2, 0}};
    const auto share = share_before_touch(sweep_, step(i), line, {middle, middle}, gap_);
    if (!share) continue;
    const Box body = sweep_.body(step(i).at(*share));
    const Vec2 normal = meets_a_corner(body, whole, gap_)
                            ? normal_at(sweep_, step(i), line, {middle, middle}, *share, gap_)
                            : left_of(middle.facing);
    const Touch touch = touch_in(sweep_, from_ + i + 1, *share, step(i).travel(),
                                 dot(normal, step(i).travel()) < 0 ? -normal : normal);
    // At a corner, two walls are touched at once. The harder blow counts.
    if (first_ &&
        std::pair(first_->t, -first_->closing_speed) <= std::pair(touch.t, -touch.closing_speed)) {
      return false;
    }
    first_ = touch;
    return true;
  }
  return false;
}

std::optional<Touch> first_touch(const Sweep& own, const Segment& wall, Gap gap) {
  for (std::size_t from = 0; from + 1 < own.path.size(); from += SweptSteps::most) {
    SweptSteps steps(own, from, gap);
    if (overlaps(steps.bounds(), bounds_of(wall)) && steps.test(wall)) return steps.first();
  }
  return std::nullopt;
}

double depth_in(const Sweep& own, const Sweep& other, std::size_t slice, Vec2 grown) {
  const Step step{own.at(slice - 1), own.at(slice)};
  const Step its_step{other.at(slice - 1), other.at(slice)};
  const Vec2 half = other.half_size + grown;
  if (!may_come_within(step, its_step, own.half_size.x + own.half_size.y + half.x + half.y))
    return 0;
  const int tests = tests_in(own, step, its_step, Gap{}.resolution_m);
  double least_m = 0;
  for (int test = 1; test <= tests; ++test) {
    const double share = static_cast<double>(test) / tests;
    const Placement its = its_step.at(share);
    least_m = std::min(
        least_m, separation(own.body(step.at(share)), {its.position, its.facing, half.x, half.y}));
  }
  return -least_m;
}

}  // namespace wreckon::ai
