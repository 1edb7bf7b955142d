#pragma once

#include "wreckon/ai/situation.hpp"

// Fighting one enemy that is close and in clear view.
namespace wreckon::ai {

/// Whether hitting `enemy` would cost it more than us, by mass and armour.
bool worth_ramming(const Situation& seen, const sim::Car& enemy);

/// Rams `enemy` or makes gun runs at it, whichever gains more.
sim::Move attack(const Situation& seen, const sim::Car& enemy);

}  // namespace wreckon::ai
