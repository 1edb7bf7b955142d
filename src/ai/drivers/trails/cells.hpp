#pragma once

#include <array>
#include <cstdint>

#include "wreckon/core/wide_vectors.hpp"

namespace wreckon::ai::trails {

inline constexpr unsigned board_side = 64;

/// A set of cells on a square of 64 by 64, with a word for each row and a bit for each cell.
struct alignas(static_cast<std::size_t>(VectorSize::avx512)) Cells {
  /// The board is cut into bands of this many rows. The first rows of all bands are stored first,
  /// then the second rows, and so on. So the rows beside those of one vector fill another vector.
  static constexpr unsigned band_rows = 8;
  static constexpr unsigned bands = board_side / band_rows;

  std::uint64_t& row(unsigned y) { return words[y % band_rows * bands + y / band_rows]; }
  std::uint64_t row(unsigned y) const { return words[y % band_rows * bands + y / band_rows]; }
  bool operator==(const Cells&) const = default;

  std::array<std::uint64_t, board_side> words{};
};

}  // namespace wreckon::ai::trails
