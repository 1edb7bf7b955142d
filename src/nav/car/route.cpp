#include "wreckon/nav/route.hpp"

#include "wreckon/content/catalogue.hpp"

namespace wreckon::nav {

Pose CarShape::axle_at(const Pose& centre) const { return after(centre, {0, -axle_to_centre_m()}); }

Pose CarShape::centre_at(const Pose& axle) const { return after(axle, {0, axle_to_centre_m()}); }

Box CarShape::body_at(const Pose& axle) const {
  const Vec2 facing = direction(axle.heading);
  return {axle.position + facing * axle_to_centre_m(), facing, length_m / 2, width_m / 2};
}

CarShape shape_of(const content::Chassis& chassis) {
  return {chassis.length_m, chassis.width_m, (chassis.length_m - chassis.wheelbase_m) / 2,
          chassis.turn_radius_m};
}

Pose after(const Pose& axle, const Arc& arc) {
  const double half_turn = arc.curvature * arc.travel_m / 2;
  const double chord_m = half_turn == 0 ? arc.travel_m : 2 * std::sin(half_turn) / arc.curvature;
  return {axle.position + direction(axle.heading + half_turn) * chord_m,
          axle.heading + 2 * half_turn};
}

void Route::add(const Arc& arc) {
  constexpr double negligible_m = 1e-9;
  if (arc.length_m() < negligible_m) return;
  if (!arcs.empty() && arcs.back().curvature == arc.curvature && arcs.back().gear() == arc.gear()) {
    arcs.back().travel_m += arc.travel_m;
  } else {
    arcs.push_back(arc);
  }
}

double Route::length_m() const {
  double total_m = 0;
  for (const Arc& arc : arcs) total_m += arc.length_m();
  return total_m;
}

Pose Route::end() const {
  // Summed from zero, so that survey coordinates are rounded only once.
  Pose pose{{}, start.heading};
  for (const Arc& arc : arcs) pose = after(pose, arc);
  return {start.position + pose.position, pose.heading};
}

int Route::direction_changes() const {
  int changes = 0;
  for (std::size_t i = 1; i < arcs.size(); ++i) changes += arcs[i].gear() != arcs[i - 1].gear();
  return changes;
}

Route Route::part(double from_m, double to_m) const {
  Route result{start, {}};
  for (const Arc& arc : arcs) {
    const double skipped_m = std::clamp(from_m, 0.0, arc.length_m());
    if (skipped_m > 0) result.start = after(result.start, arc.cut_to(skipped_m));
    result.add(arc.cut_to(std::clamp(to_m, skipped_m, arc.length_m()) - skipped_m));
    from_m -= arc.length_m();
    to_m -= arc.length_m();
  }
  return result;
}

Route Route::first_run() const {
  const auto other_way = [this](const Arc& arc) { return arc.gear() != arcs.front().gear(); };
  return {start, {arcs.begin(), std::ranges::find_if(arcs, other_way)}};
}

std::vector<Pose> poses_along(const Route& route, const CarShape& car, double spacing_m) {
  // Poses so close together that rounding would swamp the step between them are merged.
  const double least_step_m = spacing_m / 5000;
  const double stride_m = spacing_m * 0.98;
  Pose joint{{}, route.start.heading};
  std::vector<Pose> poses{car.centre_at(joint)};
  for (const Arc& arc : route.arcs) {
    const double swing = length({1, arc.curvature * car.axle_to_centre_m()});
    const int steps = static_cast<int>(std::ceil(arc.length_m() * swing / stride_m));
    const bool tiny = arc.length_m() < least_step_m;
    if (tiny && &arc == &route.arcs.back() && poses.size() > 1) poses.pop_back();
    for (int step = 1; step <= steps && (!tiny || &arc == &route.arcs.back()); ++step) {
      poses.push_back(car.centre_at(after(joint, arc.cut_to(arc.length_m() * step / steps))));
    }
    joint = after(joint, arc);
  }
  for (Pose& pose : poses) pose = {route.start.position + pose.position, wrap_angle(pose.heading)};
  return poses;
}

}  // namespace wreckon::nav
