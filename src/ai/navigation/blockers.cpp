#include "navigation/blockers.hpp"

#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::navigation {

bool straight_run_to(const Situation& seen, Vec2 point, double radius_m, Standing which) {
  const Vec2 here = seen.self.position();
  const double run_m = distance(here, point);
  const Box strip{lerp(here, point, 0.5), unit(point - here), run_m / 2, radius_m};
  const auto in_the_way = [&](const Box& body) {
    return overlaps(strip, body) && distance(body, point) > 0;
  };
  return seen.atlas.fields().clear_along({here, point}, radius_m) &&
         std::ranges::none_of(standing_near(seen, which, run_m + seen.vehicle.chassis->length_m),
                              in_the_way);
}

double bearing_of(const Situation& seen, Vec2 point) {
  const Pose& pose = seen.self.motion.pose;
  return std::abs(wrap_angle(heading_of(point - pose.position) - pose.heading));
}

}  // namespace wreckon::ai::navigation
