#pragma once

#include <span>
#include <vector>

#include "wreckon/game/match.hpp"

namespace wreckon::game {

/// What `Match::preview` gives for each of the moves, at a small part of the cost of asking for
/// each.
std::vector<Preview> preview_moves(const Match& match, CarId id, std::span<const sim::Move> moves);

}  // namespace wreckon::game
