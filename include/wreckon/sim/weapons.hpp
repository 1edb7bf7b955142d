#pragma once

#include <vector>

#include "wreckon/sim/orders.hpp"
#include "wreckon/sim/setting.hpp"
#include "wreckon/sim/sight.hpp"

namespace wreckon::sim {

/// A new car, whole and loaded. Throws a Refusal ("bad_loadout") if the catalogue forbids it.
Car build_car(const content::Catalogue& catalogue, const content::Loadout& loadout);

struct ShotChance {
  Shot shot;
  double chance = 0;  ///< 1 for a dropped weapon
};

/// Every shot that `shooter` could take this turn, with the chance that the dice will use.
std::vector<ShotChance> possible_shots(const Setting& setting, const View& view, const Car& shooter,
                                       Move move);

/// Gives possible shots the chances that they have with another move, which allows the same ones.
void work_out_chances(const Setting& setting, const View& view, const Car& shooter, Move move,
                      std::span<ShotChance> shots);

/// Throws a Refusal ("bad_order") that says why a shot cannot be taken. A target that is not in
/// `view` is refused in the same words as one that does not exist.
void check_shots(const Setting& setting, const View& view, const Car& shooter,
                 std::span<const Shot> shots);

}  // namespace wreckon::sim
