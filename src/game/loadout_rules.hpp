#pragma once

#include "wreckon/game/match.hpp"

// What a player may choose for a car.
namespace wreckon::game {

/// `creators` is what the match's creator said of the car, and `whole` has the map's wishes too.
LoadoutRules rules_of_car(const content::Catalogue& catalogue, const Setup& setup,
                          const content::Entry& creators, const content::Entry& whole);

/// The car of `rules` with the parts that were `chosen`. Throws a Refusal ("bad_loadout").
content::Loadout checked_choice(const content::Catalogue& catalogue, const LoadoutRules& rules,
                                const content::Loadout& chosen, bool armed);

/// Keeps the parts that `loadout` gives. The stock ones give way until the car fits `budget`, as
/// far as they can.
content::Loadout within_budget(const content::Catalogue& catalogue, content::Loadout loadout,
                               double budget, bool armed);

}  // namespace wreckon::game
