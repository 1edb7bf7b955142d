#pragma once

#include "wreckon/content/map.hpp"
#include "wreckon/sim/outcome.hpp"

// Following a car round a circuit.
namespace wreckon::game::race {

/// How far round a car is. It moves along the path and never jumps, so a car keeps its branch at a
/// crossing, gains nothing by a short cut, and must undo any driving backwards.
struct Odometer {
  double laps = 0;      ///< from the line; negative on the grid
  double astray_m = 0;  ///< driven since the car was last by the road at that place
};
BOOST_DESCRIBE_STRUCT(Odometer, (), (laps, astray_m))

inline double distance_in_lap_m(const Odometer& odometer, const content::Path& circuit) {
  return (odometer.laps - std::floor(odometer.laps)) * circuit.length_m;
}

/// Moves the odometer on by one turn.
void follow(const content::Map& map, const sim::Track& track, Odometer& odometer);

/// Finds a car that has been put down, or whose circuit has changed, within half a lap of `laps`.
Odometer find_car(const content::Map& map, const Pose& pose, double laps);

/// When, from 0 to 1, the track passes the finish line. It is 1 if it does not.
double time_at_line(const content::Map& map, const sim::Track& track);

}  // namespace wreckon::game::race
