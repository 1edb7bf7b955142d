#pragma once

#include "wreckon/content/json.hpp"
#include "wreckon/protocol/requests.hpp"

// The requests that carry setups and loadouts. People write those by hand, as they do in maps, so
// they go through the maps' reader, which reports every slip and suggests what was meant.
namespace wreckon::protocol {

content::Loadout read_chosen_loadout(content::Json loadout);

}  // namespace wreckon::protocol
