#pragma once

#include <span>

#include "wreckon/sim/orders.hpp"
#include "wreckon/sim/setting.hpp"

// Which shots the rules allow.
namespace wreckon::sim::combat {

/// Why the shot cannot be taken, or null if it can. `target` is the car that it names, if there is
/// one, and `bystanders` holds at least every car that could be in the way.
const char* objection_to(const Setting& setting, const Car& shooter, const Shot& shot,
                         const Car* target, std::span<const Car* const> bystanders);

/// The chance of a shot that can be taken.
double chance_of(const Setting& setting, const Car& shooter, Move move, const MountedWeapon& gun,
                 const Car& target);

}  // namespace wreckon::sim::combat
