#pragma once

#include <array>
#include <bit>
#include <cstdint>

// Sets of cells on a square of 64 by 64, a bit each, so that a flood takes a row at a time.
namespace wreckon::ai::trails {

inline constexpr int board_side = 64;

/// With an empty row above and below, so that every row has two neighbours.
using Cells = std::array<std::uint64_t, board_side + 2>;

// These are inlined so that `with_wide_vectors` reaches them.

[[gnu::always_inline]] inline Cells operator&(Cells cells, const Cells& others) {
  for (int row = 1; row <= board_side; ++row) cells[row] &= others[row];
  return cells;
}

[[gnu::always_inline]] inline Cells operator|(Cells cells, const Cells& others) {
  for (int row = 1; row <= board_side; ++row) cells[row] |= others[row];
  return cells;
}

[[gnu::always_inline]] inline Cells without(Cells cells, const Cells& others) {
  for (int row = 1; row <= board_side; ++row) cells[row] &= ~others[row];
  return cells;
}

[[gnu::always_inline]] inline int count(const Cells& cells) {
  int total = 0;
  for (const std::uint64_t row : cells) total += std::popcount(row);
  return total;
}

/// The cells whose eight neighbours are all among `cells`.
[[gnu::always_inline]] inline Cells inner(const Cells& cells) {
  Cells found{};
  for (int row = 1; row <= board_side; ++row) {
    const std::uint64_t tall = cells[row - 1] & cells[row] & cells[row + 1];
    found[row] = tall & tall << 1U & tall >> 1U;
  }
  return found;
}

/// The cells and their eight neighbours.
[[gnu::always_inline]] inline Cells outer(const Cells& cells) {
  Cells found{};
  for (int row = 1; row <= board_side; ++row) {
    const std::uint64_t tall = cells[row - 1] | cells[row] | cells[row + 1];
    found[row] = tall | tall << 1U | tall >> 1U;
  }
  return found;
}

/// The cells that lie in some square of two by two.
[[gnu::always_inline]] inline Cells two_wide(const Cells& cells) {
  Cells found{};
  for (int row = 1; row <= board_side; ++row) {
    const std::uint64_t above = cells[row] & cells[row + 1];
    const std::uint64_t below = cells[row] & cells[row - 1];
    const std::uint64_t corners = (above & above >> 1U) | (below & below >> 1U);
    found[row] = corners | corners << 1U;
  }
  return found;
}

/// All of `open` that can be reached from `seeds`.
Cells filled(const Cells& seeds, const Cells& open);

/// Ground that spreads at an even pace.
struct Flood {
  Cells front{};
  Cells ground{};

  /// Takes the next ring of cells out of `open`. False if there is none.
  bool spread(Cells& open, int step);
};

[[gnu::always_inline]] inline bool Flood::spread(Cells& __restrict open, int step) {
  // Diagonal steps every other time make a flood nearly round. A diagonal goes across and then up,
  // so that it cannot slip through a slanting wall.
  const std::uint64_t diagonal = step % 2 == 0 ? ~std::uint64_t{0} : 0;
  // Each loop takes all the rows alike, so that the compiler can take several at once.
  Cells sideways;
  Cells leaving;
  leaving.front() = leaving.back() = 0;
  for (int row = 1; row <= board_side; ++row) {
    sideways[row] = (front[row] << 1U | front[row] >> 1U) & open[row];
    leaving[row] = front[row] | (sideways[row] & diagonal);
  }
  std::uint64_t any = 0;
  for (int row = 1; row <= board_side; ++row) {
    const std::uint64_t reached = (sideways[row] | leaving[row - 1] | leaving[row + 1]) & open[row];
    front[row] = reached;
    ground[row] |= reached;
    open[row] &= ~reached;
    any |= reached;
  }
  return any != 0;
}

}  // namespace wreckon::ai::trails
