#pragma once

#include "match_context.hpp"

namespace wreckon::game {

/// Stands the cars on the map's spawns. Those left over go round a ring, or along a walled road,
/// with team-mates together. The seed turns the ring, so that no car's id gives it better ground.
void place_fighters(const MatchContext& context);

}  // namespace wreckon::game
