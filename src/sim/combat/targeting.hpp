#pragma once

#include <span>

#include "wreckon/sim/orders.hpp"
#include "wreckon/sim/setting.hpp"
#include "wreckon/sim/sight.hpp"

// Which shots the rules allow.
namespace wreckon::sim::combat {

/// Why the shot cannot be taken, or null if it can. `target` is the car that it names, if there is
/// one, and `bystanders` holds at least every car that could be in the way.
const char* objection_to(const Setting& setting, const Car& shooter, const Shot& shot,
                         const SeenCar* target, std::span<const SeenCar* const> bystanders);

/// The cars that could be in a line of fire within `area`.
std::vector<const SeenCar*> bystanders_in(const content::Catalogue& catalogue, const View& view,
                                          const Aabb& area);

/// The chance of a shot that can be taken.
double chance_of(const Setting& setting, const Car& shooter, Move move, const MountedWeapon& gun,
                 const SeenCar& target);

}  // namespace wreckon::sim::combat
