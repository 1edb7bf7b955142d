#include "wreckon/ai/pilot.hpp"

#include "lookout.hpp"
#include "stopping.hpp"

namespace wreckon::ai {

// Any slower, and a car can stop where it is.
constexpr double hard_to_stop_speed = 5;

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

  // Every plan steers for the course, which takes grip from the brakes.
  if (choice.ends_in_a_wall() && forward_speed(seen.self.motion) > hard_to_stop_speed) {
    if (const auto stop = piloting::safe_stop(seen)) {
      seen.explain("stop", [] { return "every way back to its course ends in a wall"; });
      return *stop;
    }
  }
  return choice.plan.move;
}

sim::Move drive_toward(const Situation& seen, Vec2 point, double speed, const Caution& caution) {
  Caution on_open_ground = caution;
  on_open_ground.shared_road = false;
  return drive_course(seen, piloting::course_toward(seen, point, speed), on_open_ground);
}

void keep_most_pressing(const Situation& seen, std::vector<const sim::Car*>& cars,
                        std::size_t most) {
  constexpr double looking_s = 2;
  constexpr double weight_of_now = 0.3;
  std::vector<std::pair<double, const sim::Car*>> ranked;
  ranked.reserve(cars.size());
  for (const sim::Car* car : cars) {
    const Vec2 apart = car->position() - seen.self.position();
    const Segment passing{apart,
                          apart + (car->motion.velocity - seen.self.motion.velocity) * looking_s};
    ranked.emplace_back(distance(passing, Vec2{}) + weight_of_now * length(apart), car);
  }
  std::ranges::sort(ranked, {},
                    [](const auto& entry) { return std::pair(entry.first, entry.second->id); });
  cars.resize(std::min(cars.size(), most));
  for (std::size_t i = 0; i < cars.size(); ++i) cars[i] = ranked[i].second;
}

sim::Move halt(const Situation& seen) {
  // Any slower, and braking would count as asking for reverse. Rolling drag does the rest.
  constexpr double creeping_speed = 0.15;
  const double speed = forward_speed(seen.self.motion);
  if (speed > hard_to_stop_speed) return piloting::safe_stop(seen).value_or(sim::Move{0, -1});
  if (speed > creeping_speed || speed < -seen.vehicle.chassis->reverse_speed - 1) return {0, -1};
  if (speed > -creeping_speed) return {};
  return {0, std::min(1.0, -speed / seen.vehicle.chassis->brake)};
}

}  // namespace wreckon::ai
