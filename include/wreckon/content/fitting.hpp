#pragma once

#include <optional>
#include <span>
#include <string>

#include "wreckon/content/catalogue.hpp"

// What a chassis can carry, and what a car costs. An unknown name throws a Refusal ("bad_loadout").
namespace wreckon::content {

/// With all three parts given: what `loadout` leaves out is stock.
Loadout completed(const Catalogue& catalogue, Loadout loadout);

double price_of(const Catalogue& catalogue, const Loadout& loadout);
/// The price of the dearest stock car.
double default_budget(const Catalogue& catalogue);

// Each of these gives the reason why not, or nothing if it fits.

std::optional<std::string> objection_to_mount(const Weapon& weapon, Mount mount);
/// The rules for every car, whoever chose it: each weapon's own mounts, and the payload.
std::optional<std::string> objection_to_build(const Catalogue& catalogue, const Loadout& loadout);
/// Whether `chassis` has as many mounts in each place as `weapons` take.
std::optional<std::string> objection_to_count(const Chassis& chassis,
                                              std::span<const Mounting> weapons);
std::optional<std::string> objection_to_price(const Catalogue& catalogue, const Loadout& loadout,
                                              double budget);
/// The rules for a car that a player chooses: all of those.
std::optional<std::string> objection_to_choice(const Catalogue& catalogue, const Loadout& loadout,
                                               double budget);

}  // namespace wreckon::content
