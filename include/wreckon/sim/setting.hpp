#pragma once

#include <cstdint>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/terrain.hpp"
#include "wreckon/sim/seen_car.hpp"

namespace wreckon::sim {

/// All that stays fixed through a turn.
struct Setting {
  const content::Terrain& terrain;
  const content::Catalogue& catalogue;
  const Rules& rules;
};

}  // namespace wreckon::sim
