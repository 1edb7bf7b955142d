#include "obstacle.hpp"

#include "forecast.hpp"
#include "stopping.hpp"
#include "wreckon/sim/objects.hpp"

namespace wreckon::ai {
namespace {

// Room for two cars to leave their straight lines, and for their bodies.
constexpr double leeway_m = 45;
// No faster car is looked for beyond the driver's own reach.
constexpr double fastest_traffic = 55;

bool could_meet(const Situation& seen, Vec2 position, Vec2 velocity) {
  const Vec2 apart = position - seen.self.position();
  const Vec2 drift = (velocity - seen.self.motion.velocity) * turns_planned;
  return distance(Segment{apart, apart + drift}, Vec2{}) < leeway_m;
}

/// What is ahead, and stands or comes this way, may be round a bend of the driver's own road.
bool could_lie_ahead(const Situation& seen, Vec2 position, Vec2 velocity, double reach_m) {
  const Vec2 apart = position - seen.self.position();
  const Vec2 own = seen.self.motion.velocity;
  if (dot(apart, own) <= 0 || dot(velocity, own) > length_squared(own) / 2) return false;
  const double approach = std::max(0.0, -dot(velocity, unit(apart)));
  // It is taken to brake as well as we can, on the same ground.
  const double its_reach_m = 2 * approach + square(approach) / (2 * braking_at(seen, position));
  return length_squared(apart) < square(reach_m + its_reach_m);
}

/// Those that will come nearest soonest come first.
void keep_most_pressing(const Situation& seen, std::vector<const sim::SeenCar*>& cars,
                        std::size_t most) {
  constexpr double looking_s = 2;
  constexpr double weight_of_now = 0.3;
  if (cars.size() <= most) return;
  std::vector<std::pair<double, const sim::SeenCar*>> ranked;
  ranked.reserve(cars.size());
  for (const sim::SeenCar* car : cars) {
    const Vec2 apart = car->position() - seen.self.position();
    const Segment passing{apart,
                          apart + (car->motion.velocity - seen.self.motion.velocity) * looking_s};
    ranked.emplace_back(distance(passing, Vec2{}) + weight_of_now * length(apart), car);
  }
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(most));
  cars.resize(most);
  for (std::size_t i = 0; i < most; ++i) cars[i] = ranked[i].second;
}

}  // namespace

double reach_of(const Situation& seen) {
  const double speed = seen.self.speed();
  const double fastest =
      std::max(speed, std::min(speed + 2 * seen.vehicle.drive, seen.vehicle.top_speed));
  return speed + fastest + square(fastest) / (2 * braking_at(seen, seen.self.position())) +
         seen.vehicle.chassis->length_m;
}

bool is_close(const Situation& seen, const sim::SeenCar& car) {
  return could_meet(seen, car.position(), car.motion.velocity);
}

std::vector<Obstacle> obstacles_near(const Situation& seen, std::size_t most_cars) {
  const double reach_m = reach_of(seen);
  const auto matters = [&](Vec2 position, Vec2 velocity) {
    return could_meet(seen, position, velocity) ||
           could_lie_ahead(seen, position, velocity, reach_m);
  };
  std::vector<const sim::SeenCar*> cars = seen.view.cars_in(
      around(seen.self.position(), reach_m + leeway_m + turns_planned * fastest_traffic));
  std::erase_if(cars, [&](const sim::SeenCar* car) {
    return !sim::can_collide(seen.self, *car) || !matters(car->position(), car->motion.velocity);
  });
  keep_most_pressing(seen, cars, most_cars);

  std::vector<Obstacle> obstacles;
  obstacles.reserve(cars.size());
  for (const sim::SeenCar* car : cars) {
    obstacles.push_back(
        {.car = car, .half_size = half_size_of(seen.setting.catalogue.chassis[car->chassis])});
    forecast_present_course(seen, obstacles.back());
  }
  for (const sim::Object* object : seen.view.objects) {
    if (!sim::is_hazard(*object) || !matters(sim::position_after(*object, turns_planned), {}))
      continue;
    obstacles.push_back({.object = object,
                         .half_size = {object->radius_m, object->radius_m},
                         .shape = object->effects.harms() ? Shape::trigger : Shape::patch});
    forecast_slide(obstacles.back());
  }
  return obstacles;
}

std::vector<Box> standing_near(const Situation& seen, Standing level, double range_m) {
  constexpr double stopped_speed = 1.5;
  constexpr double object_margin_m = 0.15;
  const auto in_range = [&](Vec2 position) {
    return length_squared(position - seen.self.position()) <= square(range_m);
  };
  std::vector<Box> bodies;
  for (const sim::SeenCar* car : seen.view.cars_in(around(seen.self.position(), range_m))) {
    if (in_range(car->position()) && sim::can_collide(seen.self, *car) &&
        car->speed() <= stopped_speed && (!car->drivable() || level == Standing::stopped_cars)) {
      bodies.push_back(sim::body_of(seen.setting.catalogue, *car));
    }
  }
  for (const sim::Object* object : seen.view.objects) {
    const Vec2 rest = sim::position_after(*object, infinity);
    if (level != Standing::wrecks && in_range(rest) && sim::is_hazard(*object) &&
        object->effects.harms()) {
      const double half_m = object->radius_m + object_margin_m;
      bodies.push_back({rest, direction(seen.self.motion.pose.heading), half_m, half_m});
    }
  }
  return bodies;
}

}  // namespace wreckon::ai
