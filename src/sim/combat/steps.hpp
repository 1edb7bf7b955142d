#pragma once

#include <span>
#include <vector>

#include "wreckon/sim/movement.hpp"
#include "wreckon/sim/orders.hpp"

// The steps of a turn. Each tells what happened in events, and only the last does any damage, so
// that no car's turn depends on another's having come first.
namespace wreckon::sim::combat {

/// Fires the guns and drops the mines, spikes and oil that `orders` ask for, and reloads the rest.
void fire_weapons(const Setting& setting, World& world, std::span<const Orders> orders,
                  std::uint64_t seed, int turn, std::vector<Event>& events);

/// Adds the hazard to the world, behind `car` and moving as the car's tail does.
const Hazard& drop_hazard(const Setting& setting, World& world, const Car& car,
                          content::Index weapon);

/// Slides and ages the hazards, and sets off those that a car's track crosses. Those from
/// `first_new` on were dropped this turn, and spare their own car.
void sweep_hazards(const Setting& setting, World& world, HazardId first_new, Outcome& outcome);

Event impact_event(const Setting& setting, const World& world, const Impact& impact);

/// Does the damage that `events` tell of, in their order, and adds the kills.
void apply_damage(const Setting& setting, World& world, std::span<const Impact> impacts,
                  std::vector<Event>& events);

/// What one hit by `weapon` does under the rules in force.
inline double damage_by(const Setting& setting, content::Index weapon) {
  return setting.rules.damage ? setting.catalogue.weapons[weapon].damage : 0;
}

}  // namespace wreckon::sim::combat
