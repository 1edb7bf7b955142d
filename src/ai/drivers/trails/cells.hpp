#pragma once

#include <array>
#include <cstdint>

// Sets of cells on a square of 64 by 64, a bit each, so that a flood takes a row at a time.
namespace wreckon::ai::trails {

inline constexpr int board_side = 64;

/// With an empty row above and below, so that every row has two neighbours.
using Cells = std::array<std::uint64_t, board_side + 2>;

Cells operator&(Cells cells, const Cells& others);
Cells operator|(Cells cells, const Cells& others);
Cells without(Cells cells, const Cells& others);
int count(const Cells& cells);

/// The cells whose eight neighbours are all among `cells`.
Cells inner(const Cells& cells);
/// The cells and their eight neighbours.
Cells outer(const Cells& cells);
/// The cells that lie in some square of two by two.
Cells two_wide(const Cells& cells);

/// All of `open` that can be reached from `seeds`.
Cells filled(const Cells& seeds, const Cells& open);

/// Ground that spreads at an even pace.
struct Flood {
  Cells front{};
  Cells ground{};

  /// Takes the next ring of cells out of `open`. False if there is none.
  bool spread(Cells& open, int step);
};

}  // namespace wreckon::ai::trails
