#pragma once

#include "wreckon/content/condition.hpp"
#include "wreckon/sim/world.hpp"

namespace wreckon::sim {

/// With every member filled in.
content::Condition condition_of(const content::Catalogue& catalogue, const Car& car);

/// Wears a new car down to `condition`, which makes nothing better than new, and may make it a
/// wreck. A weapon that it does not carry is passed over, since a garage may have changed it.
/// Throws a Refusal ("bad_loadout") for a weapon that the catalogue does not have.
void apply_condition(const content::Catalogue& catalogue, const content::Condition& condition,
                     Car& car);

}  // namespace wreckon::sim
