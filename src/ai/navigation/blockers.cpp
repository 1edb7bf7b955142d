#include "navigation/blockers.hpp"

#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::navigation {

std::vector<Box> blockers_near(const Situation& seen, Blocking which, double range_m) {
  constexpr double stopped_speed = 1.5;
  std::vector<Box> bodies;
  for (const sim::Car* car : seen.view.cars_in(around(seen.self.position(), range_m))) {
    if (length_squared(car->position() - seen.self.position()) > square(range_m)) continue;
    if (is_no_obstacle(seen.self, *car) || car->speed() > stopped_speed) continue;
    if (car->drivable() && which == Blocking::wrecks) continue;
    bodies.push_back(sim::body_of(seen.setting.catalogue, *car));
  }
  return bodies;
}

bool straight_run_to(const Situation& seen, Vec2 point, double radius_m, Blocking which) {
  const Vec2 here = seen.self.position();
  const double run_m = distance(here, point);
  const Box strip{lerp(here, point, 0.5), unit(point - here), run_m / 2, radius_m};
  const auto in_the_way = [&](const Box& body) {
    return overlaps(strip, body) && distance(body, point) > 0;
  };
  return seen.atlas.fields().clear_along({here, point}, radius_m) &&
         std::ranges::none_of(blockers_near(seen, which, run_m + seen.vehicle.chassis->length_m),
                              in_the_way);
}

double bearing_of(const Situation& seen, Vec2 point) {
  const Pose& pose = seen.self.motion.pose;
  return std::abs(wrap_angle(heading_of(point - pose.position) - pose.heading));
}

}  // namespace wreckon::ai::navigation
