#pragma once

#include "look_ahead/obstacle.hpp"
#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai::navigation {

/// Whether a strip `radius_m` to each side of the line from the car to `point` is free. A car that
/// stands at `point` does not count.
bool straight_run_to(const Situation& seen, Vec2 point, double radius_m, Standing which);

/// How far `point` lies from straight ahead, from 0 to pi.
double bearing_of(const Situation& seen, Vec2 point);

inline double half_width_m(const Situation& seen) { return seen.vehicle.chassis->width_m / 2; }

}  // namespace wreckon::ai::navigation
