// Making a line out of a caller's course, or out of a bare point to head for.
#include "course.hpp"

#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::ai::steering {
namespace {

constexpr double least_spacing_m = 1.5;
constexpr double spacing_s = 0.12;
constexpr double same_point_m = 0.05;
// The share of grip that drivers of no skill and of full skill plan to use, away from a circuit.
constexpr double timid_grip_share = 0.72;
constexpr double skilled_grip_share = 0.88;
// A kink in a course is rounded over this long, which cuts it by about a metre at most.
constexpr double rounding_s = 0.9;

/// Far enough to drive for three seconds and then stop.
double horizon_m(const Situation& seen) {
  const double speed = seen.self.speed() + seen.vehicle.drive;
  const double grip = seen.vehicle.grip_on(seen.setting.terrain.surface_at(seen.self.position()));
  return 10 + 3 * speed + square(speed) / (2 * timid_grip_share * grip);
}

/// The course's own points, with more between those that are far apart.
std::vector<ReferencePoint> points_along(const Situation& seen, Course course) {
  const double spacing_m = std::max(least_spacing_m, spacing_s * seen.self.speed());
  double left_m = horizon_m(seen) + distance(seen.self.position(), course.front().position);
  const auto wanted = [](const CoursePoint& given) {
    return std::clamp(given.speed, 0.0, nav::unlimited_speed);
  };
  std::vector<ReferencePoint> points;
  points.reserve(static_cast<std::size_t>(std::min(left_m / spacing_m, 200.0)) + 8);
  points.push_back({.position = course.front().position, .speed = wanted(course.front())});
  for (const CoursePoint& given : course.subspan(1)) {
    const ReferencePoint last = points.back();
    const double step_m = distance(last.position, given.position);
    if (step_m < same_point_m) {
      points.back().speed = std::min(last.speed, wanted(given));
      continue;
    }
    const double pieces = std::ceil(step_m / spacing_m);
    for (double piece = 1; piece <= pieces; ++piece) {
      points.push_back(
          {.position = lerp(last.position, given.position, piece / pieces),
           .speed = piece < pieces ? std::max(last.speed, wanted(given)) : wanted(given)});
      left_m -= step_m / pieces;
      if (left_m < 0) return points;
    }
  }
  return points;
}

/// Gives each point the curvature of a car that rounds off the kinks near it.
void measure_bends(std::span<ReferencePoint> points, double turn_radius_m) {
  struct Stretch {
    double heading, middle_m;
  };
  std::vector<Stretch> stretches(points.size() - 1);
  Vec2 last_step = points[1].position - points[0].position;
  double heading = 0;
  double distance_m = 0;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const Vec2 step = points[i + 1].position - points[i].position;
    const Vec2 turn = unrotate(step, last_step);
    if (std::abs(turn.y) > 1e-9 || turn.x < 0) heading += heading_of(turn);
    stretches[i] = {heading, distance_m + length(step) / 2};
    distance_m += length(step);
    last_step = step;
  }
  for (std::size_t i = 1; i < stretches.size(); ++i) {
    for (std::size_t before = i - 1, after = i;;) {
      const double span_m = stretches[after].middle_m - stretches[before].middle_m;
      const double turn = stretches[after].heading - stretches[before].heading;
      points[i].curvature = std::clamp(turn / span_m, -1 / turn_radius_m, 1 / turn_radius_m);
      const bool takes_long_enough =
          std::abs(turn) * span_m >= points[i].grip * square(rounding_s) ||
          span_m >= points[i].speed * rounding_s;
      if (takes_long_enough || (before == 0 && after + 1 == stretches.size())) break;
      before -= before > 0 ? 1 : 0;
      after += after + 1 < stretches.size() ? 1 : 0;
    }
  }
}

void brake_in_time(std::span<ReferencePoint> points, double grip_share, double brake) {
  for (std::size_t i = points.size() - 1; i-- > 0;) {
    ReferencePoint& point = points[i];
    const ReferencePoint& next = points[i + 1];
    point.speed =
        std::min(point.speed, nav::cornering_speed(grip_share * point.grip, point.curvature));
    if (point.speed <= next.speed) continue;
    point.speed = std::min(
        point.speed, nav::speed_after(next.speed, distance(point.position, next.position),
                                      next.curvature, grip_share * point.grip, grip_share * brake));
  }
}

}  // namespace

ReferenceLine line_along(const Situation& seen, Course course) {
  const sim::Vehicle& vehicle = seen.vehicle;
  const Vec2 here = seen.self.position();
  std::vector<ReferencePoint> points =
      course.empty() ? std::vector<ReferencePoint>{} : points_along(seen, course);
  if (points.size() < 2) {
    // It leads nowhere, so the car stops.
    points = {{.position = here}, {.position = here + direction(seen.self.motion.pose.heading)}};
  }
  // A car that is off its course has only the grip of the ground that it is on until it is back.
  constexpr double on_course_m = 6;
  constexpr double run_per_metre_off = 3;
  const double off_m = distance(here, points.front().position);
  const double back_by_m = off_m > on_course_m ? run_per_metre_off * off_m + seen.self.speed() : 0;
  const double grip_here = seen.ground.traction(*vehicle.tyres, here).grip;
  for (ReferencePoint& point : points) {
    const content::Traction traction = seen.ground.traction(*vehicle.tyres, point.position);
    const bool astray = length_squared(point.position - here) < square(back_by_m);
    point.grip = vehicle.grip * (astray ? std::min(grip_here, traction.grip) : traction.grip);
    point.speed = std::min(point.speed, vehicle.top_speed * traction.speed);
  }
  measure_bends(points, vehicle.chassis->turn_radius_m);
  brake_in_time(points, std::lerp(timid_grip_share, skilled_grip_share, seen.driver.skill),
                vehicle.chassis->brake);
  return ReferenceLine(std::move(points), here);
}

std::vector<CoursePoint> course_toward(const Situation& seen, Vec2 point, double speed) {
  // A car slows until it can finish its turn in about this long.
  constexpr double turning_s = 2;
  constexpr double arrived_m = 2;
  constexpr double step_rad = 0.2;
  const sim::Vehicle& vehicle = seen.vehicle;
  const Vec2 here = seen.self.position();
  const Vec2 facing = direction(seen.self.motion.pose.heading);
  if (speed <= 0 && distance(here, point) < arrived_m) return {};

  // Worked out for a point on the left, and mirrored.
  Vec2 goal = unrotate(point - here, facing);
  const double side = goal.y < 0 ? -1 : 1;
  goal.y = std::abs(goal.y);
  const double grip =
      timid_grip_share * vehicle.grip * seen.ground.traction(*vehicle.tyres, here).grip;
  const double now = seen.self.speed();
  const double turning_speed = std::clamp(grip * turning_s / std::max(heading_of(goal), step_rad),
                                          std::max(0.0, now - grip), now + vehicle.drive);
  // A car that has not begun its turn leaves more in hand, so that it need not give up half way.
  const bool turning = seen.self.motion.spin * side > step_rad || goal.x > goal.y;
  const double tightest_m =
      (turning ? 1.05 : 1.5) * vehicle.chassis->turn_radius_m / vehicle.steering;
  const double through_goal_m = length_squared(goal) / std::max(2 * goal.y, 1e-9);
  const double radius_m =
      std::max(tightest_m, std::min(square(turning_speed) / grip, 0.8 * through_goal_m));

  // A point inside the tightest circle is reached by driving on until it is outside.
  const double inside = square(radius_m) - square(goal.y - radius_m);
  const bool too_tight = square(goal.x) < inside - square(arrived_m);
  const Vec2 centre{too_tight ? goal.x + std::sqrt(inside) : 0, radius_m};
  const double tangent_m =
      std::sqrt(std::max(0.0, length_squared(goal - centre) - square(radius_m)));
  double arc_rad = heading_of(goal - centre) + std::atan2(radius_m, tangent_m);
  if (arc_rad < -step_rad) arc_rad += 2 * pi;

  std::vector<CoursePoint> course{{here}};
  const auto add = [&](Vec2 local, double most) {
    course.push_back({here + rotate({local.x, side * local.y}, facing), most});
  };
  const int steps = static_cast<int>(std::ceil(std::max(arc_rad, 0.0) / step_rad));
  for (int step = 0; step < steps + (tangent_m > arrived_m ? 1 : 0); ++step) {
    add(centre + direction(arc_rad * step / std::max(steps, 1) - pi / 2) * radius_m, infinity);
  }
  add(goal, speed);
  return course;
}

}  // namespace wreckon::ai::steering
