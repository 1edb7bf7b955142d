#pragma once

#include "wreckon/content/loadout.hpp"

// The constants of the formulas in docs/rules.md. A catalogue that leaves one out gets the value
// here, so these must never change.
namespace wreckon::content {

struct HitFormula {
  double best_chance = 0.95;
  double lost_at_full_range = 0.8;
  double halving_crossing_speed = 14;
  double full_size_m = 4.5;
  double lost_on_a_point_target = 0.3;
  double lost_at_full_cornering = 0.35;
  double lost_without_gunnery = 0.4;
  double lost_when_ruined = 0.5;  ///< for the driver, and again for the weapon
  double gained_per_sustained_shot = 0.1;
  int most_sustained_shots = 3;
};

/// How the damage that gets through the armour is shared out.
struct DamageShares {
  double engine = 0;
  double tyres = 0;
  double weapons = 0;  ///< to each weapon on that side
  double driver = 0;
};

struct DamageFormula {
  // The points that destroy each part of a car of the standard mass.
  double standard_mass_kg = 1200;
  double engine_points = 20;
  double driver_points = 20;
  double tyre_points = 40;
  double weapon_points = 12;
  double roof_exposure = 0.5;  ///< a roof weapon takes this much of the share from every side
  DamageShares front{.engine = 0.5, .tyres = 0.1, .weapons = 0.2, .driver = 0.2};
  DamageShares flank{.engine = 0.15, .tyres = 0.2, .weapons = 0.15, .driver = 0.5};
  DamageShares rear{.engine = 0.2, .tyres = 0.15, .weapons = 0.2, .driver = 0.45};

  // What is left of each ability when the part behind it is ruined.
  double ruined_engine_drive = 0.3;
  double ruined_engine_speed = 0.5;
  double ruined_tyres_grip = 0.55;
  double ruined_driver_steering = 0.7;

  const DamageShares& shares_from(Side side) const {
    if (side == Side::front) return front;
    return side == Side::rear ? rear : flank;
  }
};

struct ImpactFormula {
  double harmless_jolt = 2.5;  ///< m/s
  // A wall spreads the blow, where another car's corner digs in.
  double points_per_jolt_from_a_wall = 5;
  double points_per_jolt_from_a_car = 9;
  double share_past_the_bumper = 0.6;
};

struct Formulas {
  HitFormula hit;
  DamageFormula damage;
  ImpactFormula impact;
};

}  // namespace wreckon::content
