#pragma once

#include "wreckon/ai/harm.hpp"
#include "wreckon/ai/situation.hpp"
#include "wreckon/sim/gunnery.hpp"

namespace wreckon::ai::fight {

inline bool is_usable_gun(const content::Catalogue& catalogue, const sim::MountedWeapon& weapon) {
  return sim::serviceable(weapon) && is_gun(catalogue.weapons[weapon.weapon]);
}

/// Of the guns that the driver's own car can still use; 0 if it has none.
inline double longest_range_m(const Situation& seen) {
  double range_m = 0;
  for (const sim::MountedWeapon& weapon : seen.own.weapons) {
    if (is_usable_gun(seen.setting.catalogue, weapon)) {
      range_m = std::max(range_m, seen.setting.catalogue.weapons[weapon.weapon].range_m);
    }
  }
  return range_m;
}

}  // namespace wreckon::ai::fight
