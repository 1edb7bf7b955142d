#pragma once

#include <algorithm>

#include "wreckon/content/catalogue.hpp"

// What effects come to, in points of damage. Drivers judge weapons and objects by this alone.
namespace wreckon::ai {

/// To a car that drives into an object with these effects.
inline double harm_of(const content::Effects& effects) {
  return effects.points() + effects.burn * effects.burn_turns;
}

/// What one hit by an aimed weapon is worth toward a kill.
inline double harm_of_a_hit(const content::Weapon& weapon) {
  // Flat tyres and a bad surface hinder a car, but never wreck it.
  constexpr double share_of_a_puncture = 0.3;
  constexpr double for_no_traction = 4;
  // A fire only renews the one before, and about every second shot hits.
  const int turns_burning = std::min(weapon.effects.burn_turns, 2 * (weapon.reload_turns + 1));
  const content::Effects& effects = weapon.effects;
  return effects.damage + effects.blast + effects.burn * turns_burning +
         share_of_a_puncture * effects.puncture +
         for_no_traction * (1 - effects.grip * effects.speed);
}

/// Whether it is a weapon to fight with: aimed, and of some harm.
inline bool is_gun(const content::Weapon& weapon) {
  return weapon.is_aimed() && harm_of_a_hit(weapon) > 0;
}

}  // namespace wreckon::ai
