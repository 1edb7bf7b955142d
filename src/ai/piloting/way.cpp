#include "way.hpp"

namespace wreckon::ai::piloting {
namespace {

// A speed limit in the first part of a turn is too near to do anything about.
constexpr double too_late_s = 0.45;

/// How far the arc between two marks lies to the right of their chord, `along` metres in.
double bulge_m(const Mark& from, const Mark& to, double along) {
  const double left = to.distance_m - from.distance_m - along;
  return (from.curvature + to.curvature) / 4 * std::max(0.0, along * left);
}

Vec2 tangent_between(const Mark& from, const Mark& to, double along) {
  const double half = (to.distance_m - from.distance_m) / 2;
  const double turn = (from.curvature + to.curvature) / 2 * std::clamp(along - half, -half, half);
  return from.tangent * (1 - square(turn) / 2) + left_of(from.tangent) * turn;
}

}  // namespace

Way::Way(std::vector<Mark> marks, Vec2 car) : marks_(std::move(marks)) {
  for (std::size_t i = 1; i < marks_.size(); ++i) {
    const Vec2 step = marks_[i].position - marks_[i - 1].position;
    const double step_m = std::max(length(step), 1e-6);
    marks_[i - 1].tangent = marks_[i].tangent = step * (1 / step_m);
    marks_[i].distance_m = marks_[i - 1].distance_m + step_m;
  }
  start_ = locate(car, 0);
}

Place Way::locate(Vec2 point, std::size_t near) const {
  const auto is_past = [&](std::size_t i) {
    return dot(point - marks_[i].position, marks_[i - 1].tangent + marks_[i].tangent) > 0;
  };
  std::size_t at = near;
  while (at + 2 < marks_.size() && is_past(at + 1)) ++at;
  if (at == near) {
    while (at > 0 && !is_past(at)) --at;
  }
  const Mark& from = marks_[at];
  const Mark& to = marks_[at + 1];
  const Vec2 local = unrotate(point - from.position, from.tangent);
  return {at, from.distance_m + local.x, local.y + bulge_m(from, to, local.x),
          tangent_between(from, to, local.x)};
}

std::size_t Way::mark_at(double distance_m, std::size_t near) const {
  while (near + 2 < marks_.size() && marks_[near + 1].distance_m <= distance_m) ++near;
  while (near > 0 && marks_[near].distance_m > distance_m) --near;
  return near;
}

Spot Way::spot_at(double distance_m, double offset_m, std::size_t mark) const {
  const Mark& from = marks_[mark];
  const Mark& to = marks_[mark + 1];
  const double along = distance_m - from.distance_m;
  const Vec2 tangent = tangent_between(from, to, along);
  return {from.position + from.tangent * along +
              left_of(tangent) * (offset_m - bulge_m(from, to, along)),
          tangent};
}

void Way::brake_sooner(double by_m) {
  std::size_t ahead = 0;
  for (Mark& mark : marks_) {
    ahead = mark_at(mark.distance_m + by_m, ahead);
    const Mark& from = marks_[ahead];
    const Mark& to = marks_[ahead + 1];
    const double along = std::min(
        1.0, (mark.distance_m + by_m - from.distance_m) / (to.distance_m - from.distance_m));
    mark.speed = std::min(mark.speed, from.speed + (to.speed - from.speed) * along);
  }
}

double Way::speed_to_reach(const Place& from, double speed, double most, double pace) const {
  for (std::size_t i = from.mark + 1; i < marks_.size(); ++i) {
    const double ahead_m = marks_[i].distance_m - from.distance_m;
    const double limit = pace * marks_[i].speed;
    if (ahead_m <= 0) continue;
    if (ahead_m < std::max(speed + most, speed) / 2) {
      // The car passes this mark during the turn.
      if (ahead_m > too_late_s * speed || limit == 0) {
        most = std::min(most, speed + (square(limit) - square(speed)) / (2 * ahead_m));
      }
      if (ahead_m < std::max(speed + most, speed) / 2) continue;
    }
    // It ends the turn on this stretch, along which the limit's square changes evenly.
    const Mark& before = marks_[i - 1];
    const double slope =
        (square(limit) - square(pace * before.speed)) / (marks_[i].distance_m - before.distance_m);
    const double at_no_speed = square(limit) + slope * (speed / 2 - ahead_m);
    const double on_stretch = slope / 4 + std::sqrt(std::max(0.0, square(slope / 4) + at_no_speed));
    return std::min(most, std::max(on_stretch, std::min(limit, pace * before.speed)));
  }
  return std::min(most, pace * marks_.back().speed);
}

}  // namespace wreckon::ai::piloting
