#pragma once

#include "wreckon/sim/seen_car.hpp"

// What a blow does to a car. Damage is counted in points, as armour is.
namespace wreckon::sim {

/// What a car of `mass_kg` takes on `side` in an impact. A wall's mass is infinite.
double impact_damage(const content::Catalogue& catalogue, double closing_speed, double mass_kg,
                     double other_mass_kg, Side side);

/// What a blast does to a car whose body is `distance_m` from it.
inline double blast_damage(const content::Effects& effects, double distance_m) {
  return effects.blast * std::max(0.0, 1 - distance_m / effects.blast_radius_m);
}

/// Takes `points` off the armour of `side`, and what is left over off the parts behind it.
void take_damage(const content::Catalogue& catalogue, Car& car, Side side, double points);

/// Damage that goes under the armour, to the tyres alone.
void puncture(const content::Catalogue& catalogue, Car& car, double points);

/// Gives back `share` of the whole of each side and part. Any repair puts out a fire.
void repair(const content::Catalogue& catalogue, Car& car, double share);

/// Adds `share` of a full load to each weapon. A full load is `of_full` times the catalogue's.
void rearm(const content::Catalogue& catalogue, Car& car, double share, double of_full = 1);

inline bool beyond_repair(const Car& car) {
  return car.health.engine <= 0 || car.health.driver <= 0;
}

/// The damage to `side` that would wreck the car.
double points_to_wreck(const content::Catalogue& catalogue, const SeenCar& car, Side side);

/// From 1 for a new car to 0 for a wreck: what it can still take, over what a new one could.
double condition(const content::Catalogue& catalogue, const SeenCar& car);

}  // namespace wreckon::sim
