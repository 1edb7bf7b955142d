#pragma once

#include "wreckon/ai/situation.hpp"

// Fighting one enemy that is close and in clear view.
namespace wreckon::ai {

/// Null if none is in sight.
const sim::SeenCar* nearest_enemy(const Situation& seen);

/// The enemy to chase now, or null if none is close and in clear view.
const sim::SeenCar* choose_target(const Situation& seen);

/// For a racer: whether hitting `enemy` would cost it more than us, by mass and armour.
bool worth_ramming(const Situation& seen, const sim::SeenCar& enemy);

/// Rams `enemy` or makes gun runs at it, whichever gains more. A driver with simple tactics only
/// scores a few moves. It keeps clear of walls, other cars and hazards by itself. As `urgency`
/// rises from 0 to 1, it minds harm less and less, and presses closer.
sim::Move attack(const Situation& seen, const sim::SeenCar& enemy, double urgency = 0);

/// As `attack`, for a driver that gains nothing by trading its car for the enemy's.
sim::Move fend_off(const Situation& seen, const sim::SeenCar& enemy);

}  // namespace wreckon::ai
