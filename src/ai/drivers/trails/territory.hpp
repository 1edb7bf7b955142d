#pragma once

#include "board.hpp"

namespace wreckon::ai::trails {

/// In square metres of good ground: what each side can reach before the other and, for us, a share
/// of all that we could reach at all.
struct Territory {
  double ours = 0;
  double theirs = 0;
};

/// Whether any way at all leads from one set of cells to the other.
bool is_connected(const Board& board, const Cells& from, const Cells& to);

/// The cells that can be reached from `start`, of which those in narrow lanes count for less.
double room_from(const Board& board, const Cells& start);

/// Lets the enemies' ground spread as far as they drive in the turn that is `turns_ahead`.
void advance_enemies(const Board& board, Cells& enemies, std::size_t turns_ahead);

/// Races a flood from `head` against one from the enemies' ground.
Territory territory_of(Board board, const Walls& walls, const Head& head, const Cells& enemies);

}  // namespace wreckon::ai::trails
