#pragma once

#include <vector>

#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai::navigation {

/// Whether the simulation would let the two cars pass through each other.
inline bool is_no_obstacle(const sim::Car& self, const sim::Car& other) {
  return other.id == self.id || other.dormant || (self.queueing && other.queueing);
}

enum class Blocking { wrecks, wrecks_and_stopped_cars };

/// The bodies of such cars within `range_m`.
std::vector<Box> blockers_near(const Situation& seen, Blocking which, double range_m);

/// Whether a strip `radius_m` to each side of the line from the car to `point` is free. A car that
/// stands at `point` does not count.
bool straight_run_to(const Situation& seen, Vec2 point, double radius_m, Blocking which);

/// How far `point` lies from straight ahead, from 0 to pi.
double bearing_of(const Situation& seen, Vec2 point);

inline double half_width_m(const Situation& seen) { return seen.vehicle.chassis->width_m / 2; }

}  // namespace wreckon::ai::navigation
