#pragma once

#include "table.hpp"

// Who drives what, for which team.
namespace wreckon::game {

/// The team with this name, which is made if it is new.
TeamId team_named(const Table& table, const std::string& name);

/// The match's car number `i`, from 0: as the map's `entry` says, unless the setup's lists, then
/// its entries, then the player's `own` loadout say otherwise. It has no id, and no team unless
/// named.
sim::Car car_for(const Table& table, content::Entry entry, std::size_t i,
                 const content::Loadout& own = {});

}  // namespace wreckon::game
