#include "wreckon/ai/pilot.hpp"

#include "course.hpp"
#include "plan_chooser.hpp"

namespace wreckon::ai {

sim::Move drive_course(const Situation& seen, Course course, const Caution& caution) {
  constexpr double beside_m = 5;
  constexpr double passing_speed = 5;
  ReferenceLine line = steering::line_along(seen, course);
  LookAhead look(seen);
  if (caution.ignore) look.ignore(*caution.ignore);
  const steering::Meetings meetings = steering::meetings_on(line, look);
  if (!meetings.course.empty()) line = steering::line_along(seen, meetings.course);
  line.speed_reason = caution.speed_reason;

  steering::Intent intent{.name = meetings.course.empty() ? "follow" : "move over", .line = &line};
  if (std::ranges::any_of(meetings.each, &steering::Meeting::waits)) intent.name = "give way";
  for (Obstacle& obstacle : look.obstacles()) {
    const auto place = obstacle.car != nullptr && obstacle.last_slice > 0
                           ? place_in_traffic(line, *obstacle.car)
                           : std::nullopt;
    if (!place) continue;
    const auto meeting = std::ranges::find(meetings.each, &obstacle, &steering::Meeting::obstacle);
    if (meeting != meetings.each.end() ? meeting->on_a_road : caution.shared_road)
      forecast_along(line, *place, obstacle);
    const double gap_m =
        place->distance_m - line.start().distance_m - seen.vehicle.chassis->length_m;
    if (gap_m < 0 || std::abs(place->offset_m) > beside_m ||
        dot(place->tangent, obstacle.car->motion.velocity) < 0)
      continue;
    const double most_speed = steering::speed_to_pass(seen, *obstacle.car, gap_m, passing_speed);
    if (most_speed < intent.most_speed)
      std::tie(intent.most_speed, intent.speed_cause) = std::pair(most_speed, &obstacle);
  }

  const steering::PlanChooser chooser(look, line, meetings.each, caution.margin_m, false);
  const steering::Choice wish = chooser.weigh(intent);
  steering::Choice choice = wish;
  if (choice.troubled()) chooser.pass(choice);
  if (choice.troubled()) chooser.evade(choice);
  return chooser.decide(wish, choice);
}

sim::Move drive_toward(const Situation& seen, Vec2 point, double speed, const Caution& caution) {
  Caution on_open_ground = caution;
  on_open_ground.shared_road = false;
  return drive_course(seen, steering::course_toward(seen, point, speed), on_open_ground);
}

}  // namespace wreckon::ai
