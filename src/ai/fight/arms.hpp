#pragma once

#include "wreckon/ai/situation.hpp"
#include "wreckon/sim/gunnery.hpp"

namespace wreckon::ai::fight {

inline bool is_usable_gun(const content::Catalogue& catalogue, const sim::MountedWeapon& weapon) {
  return sim::serviceable(weapon) &&
         catalogue.weapons[weapon.weapon].kind == content::WeaponKind::gun;
}

/// Of the guns that the car can still use; 0 if it has none.
inline double longest_range_m(const content::Catalogue& catalogue, const sim::Car& car) {
  double range_m = 0;
  for (const sim::MountedWeapon& weapon : car.weapons) {
    if (is_usable_gun(catalogue, weapon)) {
      range_m = std::max(range_m, catalogue.weapons[weapon.weapon].range_m);
    }
  }
  return range_m;
}

/// A spread of what an enemy might do.
inline constexpr std::array<sim::Move, sim::flights_at_once> enemy_moves{
    {{0, 1}, {-0.5, 0.8}, {0.5, 0.8}, {-1, 0.3}, {1, 0.3}, {0, -1}, {-0.8, -0.7}, {0.8, -0.7}}};

}  // namespace wreckon::ai::fight
