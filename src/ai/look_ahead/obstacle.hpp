#pragma once

#include <vector>

#include "sweep.hpp"
#include "wreckon/ai/situation.hpp"

// The cars, wrecks and dropped objects that a driver has to mind.
namespace wreckon::ai {

/// Two turns are checked. A third shows whether the car is trapped after them.
inline constexpr std::size_t turns_planned = 3;
inline constexpr std::size_t checked_slices = 2 * slices;
inline constexpr std::size_t planned_slices = turns_planned * slices;

/// Slower than this, a car counts as standing.
inline constexpr double moving_speed = 1;

/// Where a body is now, and at the end of each slice to come.
using Trajectory = std::array<Placement, planned_slices + 1>;

inline Vec2 velocity_in(const Trajectory& trajectory, std::size_t slice) {
  return (trajectory[slice].position - trajectory[slice - 1].position) / sim::slice_s;
}

struct Obstacle {
  const sim::SeenCar* car = nullptr;
  const sim::Object* object = nullptr;
  Vec2 half_size;
  Shape shape = Shape::box;
  Trajectory forecast;
  Aabb bounds;  ///< of the whole forecast
  /// It is minded until this slice. What comes to rest is minded for good.
  std::size_t last_slice = SIZE_MAX;

  bool driven() const { return car != nullptr && car->drivable(); }
  bool is_moving() const { return car != nullptr && car->speed() >= moving_speed; }
  Sweep sweep() const { return {forecast, half_size, 0, 1, shape, bounds}; }
  Box body_at(std::size_t slice) const { return sweep().body(forecast[slice]); }
};

/// How far the car can go in two turns and the stop after them.
double reach_of(const Situation& seen);

/// Whether the two could meet within the plan, if neither goes far from a straight line.
bool is_close(const Situation& seen, const sim::SeenCar& car);

/// The objects within reach, and the `most_cars` cars that the driver has most need to watch. Each
/// is forecast on its present course.
std::vector<Obstacle> obstacles_near(const Situation& seen, std::size_t most_cars);

/// What a route has to go round. Each level takes in those before it.
enum class Standing { wrecks, harmful_objects, stopped_cars };

/// The bodies of those things within `range_m`.
std::vector<Box> standing_near(const Situation& seen, Standing level, double range_m);

}  // namespace wreckon::ai
