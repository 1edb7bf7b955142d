#pragma once

#include "wreckon/ai/navigator.hpp"

namespace wreckon::ai::navigation {

/// Of two cars that hold each other up, the one with less far to go backs to a passing place, and
/// waits there. Gives a move while this car does so. It is otherwise making for `aim`, and goes
/// no farther than `range_m`.
std::optional<sim::Move> give_way(const Situation& seen, Navigator& navigator, Vec2 aim,
                                  double range_m = infinity);

}  // namespace wreckon::ai::navigation
