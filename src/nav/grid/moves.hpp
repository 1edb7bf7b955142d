#pragma once

#include <cstdlib>

#include "wreckon/nav/grid.hpp"

// What searches on a grid agree on: the price of a move, and which moves are worth making.
namespace wreckon::nav::grid {

// Whole numbers make ties exact. 577/408 is the square root of 2 to two parts in a million.
inline constexpr std::uint32_t straight_cost = 408;
inline constexpr std::uint32_t diagonal_cost = 577;

/// The arrival of a cell where a search begins.
inline constexpr int no_move = 8;

constexpr bool is_diagonal(int move) { return move % 2 == 1; }
/// The move that lies `eighths` of a turn anticlockwise.
constexpr int turned(int move, int eighths) { return (move + eighths) & 7; }
constexpr unsigned bit_of(int move) { return 1U << move; }

inline std::uint32_t octile_cost(Cell apart) {
  const int across = std::abs(apart.x);
  const int along = std::abs(apart.y);
  return std::max(across, along) * straight_cost +
         std::min(across, along) * (diagonal_cost - straight_cost);
}

/// Of all equally short routes, only the one that takes its diagonals first need be followed. It
/// turns off a straight line only round a corner.
constexpr unsigned onward_from(int arrival, unsigned legal) {
  if (arrival == no_move) return legal;
  unsigned wanted = bit_of(arrival);
  for (const int side : {-1, 1}) {
    if (is_diagonal(arrival)) {
      wanted |= bit_of(turned(arrival, side));
    } else if ((legal & bit_of(turned(arrival, 3 * side))) == 0) {
      wanted |= bit_of(turned(arrival, side)) | bit_of(turned(arrival, 2 * side));
    }
  }
  return wanted & legal;
}

/// `onward_from`, by arrival and legal moves.
inline constexpr auto onward = [] {
  std::array<std::array<std::uint8_t, 256>, no_move + 1> table{};
  for (int arrival = 0; arrival <= no_move; ++arrival) {
    for (unsigned legal = 0; legal < 256; ++legal) {
      table[arrival][legal] = onward_from(arrival, legal);
    }
  }
  return table;
}();

}  // namespace wreckon::nav::grid
