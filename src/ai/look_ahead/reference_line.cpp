#include "reference_line.hpp"

namespace wreckon::ai {
namespace {

// A speed limit in the first part of a turn is too near to do anything about.
constexpr double too_late_s = 0.45;

/// How far the arc between two points lies to the right of their chord, `along` metres in.
inline double bulge_m(const ReferencePoint& from, const ReferencePoint& to, double along) {
  const double left = to.distance_m - from.distance_m - along;
  return (from.curvature + to.curvature) / 4 * std::max(0.0, along * left);
}

inline Vec2 tangent_between(const ReferencePoint& from, const ReferencePoint& to, double along) {
  const double half = (to.distance_m - from.distance_m) / 2;
  const double turn = (from.curvature + to.curvature) / 2 * std::clamp(along - half, -half, half);
  return from.tangent * (1 - square(turn) / 2) + left_of(from.tangent) * turn;
}

}  // namespace

ReferenceLine::ReferenceLine(std::vector<ReferencePoint> points, Vec2 car)
    : points_(std::move(points)) {
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const Vec2 step = points_[i].position - points_[i - 1].position;
    const double step_m = std::max(length(step), 1e-6);
    points_[i - 1].tangent = points_[i].tangent = step * (1 / step_m);
    points_[i].distance_m = points_[i - 1].distance_m + step_m;
  }
  start_ = locate(car, 0);
}

LinePlace ReferenceLine::locate(Vec2 point, std::size_t near) const {
  const auto is_past = [&](std::size_t i) {
    return dot(point - points_[i].position, points_[i - 1].tangent + points_[i].tangent) > 0;
  };
  std::size_t at = near;
  while (at + 2 < points_.size() && is_past(at + 1)) ++at;
  if (at == near) {
    while (at > 0 && !is_past(at)) --at;
  }
  const ReferencePoint& from = points_[at];
  const ReferencePoint& to = points_[at + 1];
  const Vec2 local = unrotate(point - from.position, from.tangent);
  return {at, from.distance_m + local.x, local.y + bulge_m(from, to, local.x),
          tangent_between(from, to, local.x)};
}

Placement ReferenceLine::placement_at(const LinePlace& place) const {
  const ReferencePoint& from = points_[place.point];
  const ReferencePoint& to = points_[place.point + 1];
  const double along = place.distance_m - from.distance_m;
  const Vec2 tangent = tangent_between(from, to, along);
  return {from.position + from.tangent * along +
              left_of(tangent) * (place.offset_m - bulge_m(from, to, along)),
          tangent};
}

void ReferenceLine::advance(LinePlace& place, double travel_m) const {
  place.distance_m += travel_m / std::max(0.5, 1 - points_[place.point].curvature * place.offset_m);
  place.point = point_at(place.distance_m, place.point);
}

void ReferenceLine::brake_sooner(double by_m) {
  std::size_t ahead = 0;
  for (ReferencePoint& point : points_) {
    ahead = point_at(point.distance_m + by_m, ahead);
    const ReferencePoint& from = points_[ahead];
    const ReferencePoint& to = points_[ahead + 1];
    const double along = std::min(
        1.0, (point.distance_m + by_m - from.distance_m) / (to.distance_m - from.distance_m));
    point.speed = std::min(point.speed, from.speed + (to.speed - from.speed) * along);
  }
}

double ReferenceLine::speed_to_reach(const LinePlace& from, double speed, double most,
                                     double pace) const {
  for (std::size_t i = from.point + 1; i < points_.size(); ++i) {
    const double ahead_m = points_[i].distance_m - from.distance_m;
    const double limit = pace * points_[i].speed;
    if (ahead_m <= 0) continue;
    if (ahead_m < std::max(speed + most, speed) / 2) {
      // The car passes this point during the turn.
      if (ahead_m > too_late_s * speed || limit == 0) {
        most = std::min(most, speed + (square(limit) - square(speed)) / (2 * ahead_m));
      }
      if (ahead_m < std::max(speed + most, speed) / 2) continue;
    }
    // It ends the turn on this stretch, along which the limit's square changes evenly.
    const ReferencePoint& before = points_[i - 1];
    const double slope =
        (square(limit) - square(pace * before.speed)) / (points_[i].distance_m - before.distance_m);
    const double at_no_speed = square(limit) + slope * (speed / 2 - ahead_m);
    const double on_stretch = slope / 4 + std::sqrt(std::max(0.0, square(slope / 4) + at_no_speed));
    return std::min(most, std::max(on_stretch, std::min(limit, pace * before.speed)));
  }
  return std::min(most, pace * points_.back().speed);
}

}  // namespace wreckon::ai
