#include "cells.hpp"

namespace wreckon::ai::trails {
namespace {

/// The runs of `open` that hold a seed.
std::uint64_t filled_row(std::uint64_t seeds, std::uint64_t open) {
  // A carry runs up from each seed to the end of its run. The way down takes doubling strides.
  std::uint64_t found = seeds | (((open + seeds) ^ open) & open);
  for (unsigned stride = 1; stride < board_side; stride *= 2) {
    found |= found >> stride & open;
    open &= open >> stride;
  }
  return found;
}

}  // namespace

Cells filled(const Cells& seeds, const Cells& open) {
  Cells found{};
  const auto gains = [&](int row) {
    const std::uint64_t entering = (seeds[row] | found[row - 1] | found[row + 1]) & open[row];
    if ((entering & ~found[row]) == 0) return false;
    found[row] |= filled_row(entering, open[row]);
    return true;
  };
  for (int row = 1; row <= board_side; ++row) gains(row);
  for (bool grew = true, down = true; grew; down = !down) {
    grew = false;
    for (int i = 1; i <= board_side; ++i) grew |= gains(down ? board_side + 1 - i : i);
  }
  return found;
}

}  // namespace wreckon::ai::trails
