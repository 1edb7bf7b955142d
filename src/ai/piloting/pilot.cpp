#include "wreckon/ai/pilot.hpp"

#include "lookout.hpp"

namespace wreckon::ai {

sim::Move drive_course(const Situation& seen, Course course, const Caution& caution) {
  const piloting::Way way = piloting::way_along(seen, course);

  std::vector<piloting::Obstacle> obstacles;
  for (const sim::Car* car : piloting::cars_within_reach(seen)) {
    if (car->id == caution.ignore) continue;
    const auto place = caution.shared_road ? place_in_traffic(way, *car) : std::nullopt;
    obstacles.push_back(place ? forecast(seen, *car, way, *place) : piloting::forecast(seen, *car));
  }
  add_hazards(seen, obstacles);

  const piloting::Lookout lookout(seen, {obstacles, caution.margin_m});
  piloting::Choice choice = lookout.weigh({.name = "follow", .way = &way});
  const auto threat = choice.troubled() ? choice.threats.worst() : std::nullopt;
  if (choice.troubled()) lookout.evade(choice);
  lookout.explain(choice, threat);
  return choice.plan.move;
}

sim::Move drive_toward(const Situation& seen, Vec2 point, double speed, const Caution& caution) {
  Caution on_open_ground = caution;
  on_open_ground.shared_road = false;
  return drive_course(seen, piloting::course_toward(seen, point, speed), on_open_ground);
}

}  // namespace wreckon::ai
