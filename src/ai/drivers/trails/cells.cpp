#include "cells.hpp"

#include <algorithm>
#include <bit>

namespace wreckon::ai::trails {
namespace {

/// The runs of `open` that hold a seed, found in doubling strides.
std::uint64_t filled_row(std::uint64_t seeds, std::uint64_t open) {
  std::uint64_t up = open;
  std::uint64_t down = open;
  for (unsigned stride = 1; stride < board_side; stride *= 2) {
    seeds |= (seeds << stride & up) | (seeds >> stride & down);
    up &= up << stride;
    down &= down >> stride;
  }
  return seeds;
}

}  // namespace

Cells operator&(Cells cells, const Cells& others) {
  for (int row = 1; row <= board_side; ++row) cells[row] &= others[row];
  return cells;
}

Cells operator|(Cells cells, const Cells& others) {
  for (int row = 1; row <= board_side; ++row) cells[row] |= others[row];
  return cells;
}

Cells without(Cells cells, const Cells& others) {
  for (int row = 1; row <= board_side; ++row) cells[row] &= ~others[row];
  return cells;
}

int count(const Cells& cells) {
  int total = 0;
  for (const std::uint64_t row : cells) total += row != 0 ? std::popcount(row) : 0;
  return total;
}

Cells inner(const Cells& cells) {
  Cells found{};
  for (int row = 1; row <= board_side; ++row) {
    const std::uint64_t tall = cells[row - 1] & cells[row] & cells[row + 1];
    found[row] = tall & tall << 1U & tall >> 1U;
  }
  return found;
}

Cells outer(const Cells& cells) {
  Cells found{};
  for (int row = 1; row <= board_side; ++row) {
    const std::uint64_t tall = cells[row - 1] | cells[row] | cells[row + 1];
    found[row] = tall | tall << 1U | tall >> 1U;
  }
  return found;
}

Cells two_wide(const Cells& cells) {
  Cells found{};
  for (int row = 1; row <= board_side; ++row) {
    const std::uint64_t above = cells[row] & cells[row + 1];
    const std::uint64_t below = cells[row] & cells[row - 1];
    const std::uint64_t corners = (above & above >> 1U) | (below & below >> 1U);
    found[row] = corners | corners << 1U;
  }
  return found;
}

Cells filled(const Cells& seeds, const Cells& open) {
  Cells found{};
  const auto gains = [&](int row) {
    const std::uint64_t entering = (seeds[row] | found[row - 1] | found[row + 1]) & open[row];
    if ((entering & ~found[row]) == 0) return false;
    found[row] |= filled_row(entering, open[row]);
    return true;
  };
  for (bool grew = true; grew;) {
    grew = false;
    for (int row = 1; row <= board_side; ++row) gains(row);
    for (int row = board_side; row >= 1; --row) grew |= gains(row);
  }
  return found;
}

bool Flood::spread(Cells& __restrict open, int step) {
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
