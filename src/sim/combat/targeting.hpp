#pragma once

#include <span>

#include "wreckon/sim/orders.hpp"
#include "wreckon/sim/setting.hpp"
#include "wreckon/sim/sight.hpp"

// Which shots the rules allow.
namespace wreckon::sim::combat {

/// What could be in a line of fire, besides walls.
struct Cover {
  std::vector<const SeenCar*> cars;
  std::span<const Object* const> smoke;
};

/// For lines within `area`. It points into `view`.
Cover cover_in(const content::Catalogue& catalogue, const View& view, const Aabb& area);

/// Why the shot cannot be taken, or null if it can. `target` is the car that it names, if there is
/// one.
const char* objection_to(const Setting& setting, const Car& shooter, const Shot& shot,
                         const SeenCar* target, const Cover& cover);

/// The chance of a shot that can be taken.
double chance_of(const Setting& setting, const Car& shooter, Move move, const MountedWeapon& gun,
                 const SeenCar& target);

}  // namespace wreckon::sim::combat
