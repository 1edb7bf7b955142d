#pragma once

#include "board.hpp"

namespace wreckon::ai::trails {

/// In square metres of good ground: what each side can reach before the other and, for us, a share
/// of all that we could reach at all.
struct Territory {
  double ours = 0;
  double theirs = 0;
};

/// Lets the enemies' flood spread as far as they drive in the turn that is `turns_ahead`.
void advance_enemies(const Board& board, Flood& enemies, std::size_t turns_ahead);

/// Races a flood from `head` against the enemies'. `walls` holds those near the head.
Territory territory_of(Board board, std::span<const Segment> walls, const Head& head,
                       Flood enemies);

}  // namespace wreckon::ai::trails
