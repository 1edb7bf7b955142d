#pragma once

#include <string_view>

#include "wreckon/sim/world.hpp"

namespace wreckon::game {

/// Release 0.1.0 stored mines, spikes and oil as `hazards`. This adds any that the `saved` match
/// has to its `world`, as objects.
void migrate_hazards(const content::Catalogue& catalogue, std::string_view saved,
                     sim::World& world);

}  // namespace wreckon::game
