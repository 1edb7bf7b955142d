#pragma once

#include "match_context.hpp"
#include "wreckon/game/match.hpp"

// Who drives what, for which team.
namespace wreckon::game {

/// The team with this name, which is made if it is new.
TeamId team_named(const MatchContext& context, const std::string& name);

/// For the match's car number `i`, from 0: the map's `entry`, unless the setup's lists, and then
/// its entries, say otherwise.
content::Entry entry_for(const Setup& setup, content::Entry entry, std::size_t i);

/// Throws a Refusal if the catalogue cannot build it.
sim::Car teamless_car(const content::Catalogue& catalogue, const Setup& setup,
                      const content::Entry& entry);

/// The car of `entry_for`. It has no id, and no team unless named.
sim::Car car_for(const MatchContext& context, const content::Entry& wish, std::size_t i);

/// For the match's car number `i`, from 0.
LoadoutRules loadout_rules_for(const nav::Atlas& atlas, const Setup& setup, std::size_t i);

/// The match's car number `i` as it starts, with what its player has `chosen`. Throws a Refusal
/// ("bad_loadout") if the choice breaks a rule.
sim::Car starting_car(const MatchContext& context, std::size_t i,
                      const content::Loadout& chosen = {});

}  // namespace wreckon::game
