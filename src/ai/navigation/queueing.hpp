#pragma once

#include "wreckon/ai/navigator.hpp"

namespace wreckon::ai::navigation {

/// The rule of a walled road with two lanes: a car whose lane is barred stays in that lane, well
/// back, unless it can get past and into the lane again before it meets a car that comes the other
/// way. Gives a move while the car does so, or else may set `navigator.giving_way`, to back there.
/// The car is making for `aim`, and goes no farther than `range_m`.
std::optional<sim::Move> queue(const Situation& seen, Navigator& navigator, Vec2 aim,
                               double range_m);

}  // namespace wreckon::ai::navigation
