#include "wreckon/nav/grid.hpp"

#include <cstring>
#include <functional>

namespace wreckon::nav {

Grid::Grid(int columns, int rows, std::span<const std::uint8_t> blocked)
    : columns_(columns),
      rows_(rows),
      open_(static_cast<std::size_t>(columns + 2) * (rows + 2) + sizeof(std::uint64_t)),
      moves_(open_.size()) {
  for (int y = 0; y < rows; ++y) {
    std::ranges::transform(blocked.subspan(static_cast<std::size_t>(y) * columns, columns),
                           open_.begin() + index({0, y}), std::logical_not{});
  }
  // Eight cells at a time, each a byte that holds 0 or 1.
  const auto eight_from = [this](int at) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, &open_[at], sizeof bytes);
    return bytes;
  };
  for (int at = index({0, 0}); at <= index({columns - 1, rows - 1}); at += 8) {
    std::uint64_t legal = 0;
    for (int move = 0; move < 8; move += 2) {
      const std::uint64_t straight = eight_from(at) & eight_from(at + offset(grid_moves[move]));
      const std::uint64_t diagonal = straight & eight_from(at + offset(grid_moves[move + 1])) &
                                     eight_from(at + offset(grid_moves[(move + 2) % 8]));
      legal |= (straight | diagonal << 1) << move;
    }
    std::memcpy(&moves_[at], &legal, sizeof legal);
  }
}

}  // namespace wreckon::nav
