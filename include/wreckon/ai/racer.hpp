#pragma once

#include <span>

#include "wreckon/ai/navigator.hpp"

// Racing round a map's circuit.
namespace wreckon::ai {

/// What everyone knows of a car in a race.
struct Competitor {
  double distance_m = 0;  ///< along the circuit's centre line, within the lap
  int place = 1;
  int stalled_turns = 0;  ///< since it last got further round than ever
  int train = 0;          ///< the cars ahead of it that run with no long gap between them
};
BOOST_DESCRIBE_STRUCT(Competitor, (), (distance_m, place, stalled_turns, train))

/// `field` has a competitor for each car, by id from 1.
sim::Move drive_race(const Situation& seen, std::span<const Competitor> field,
                     Navigator& navigator);

/// The catalogue's aggression, raised by running far back in the field, and lowered by leading and
/// by wounds.
double aggression_of(const content::Driver& driver, const sim::SeenCar& car, int place, int cars);

}  // namespace wreckon::ai
