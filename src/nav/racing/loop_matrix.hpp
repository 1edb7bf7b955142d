#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace wreckon::nav::racing {

/// A symmetric, positive definite matrix that ties each point of a loop to the two on either side.
/// Numbering the points alternately from both ends makes it a plain band, solved in linear time.
class LoopMatrix {
 public:
  explicit LoopMatrix(std::size_t size) : rows_(size + band), work_(size + 2 * band), size_(size) {}

  void clear() { std::ranges::fill(rows_, Row{}); }

  /// Adds to the cell, and so to its mirror image.
  void add(std::size_t i, std::size_t j, double value) {
    const std::size_t a = folded(i);
    const std::size_t b = folded(j);
    rows_[std::min(a, b)][a < b ? b - a : a - b] += value;
  }

  /// Replaces `values` with the vector that the matrix maps to them. It uses the matrix up.
  void solve(std::span<double> values) {
    std::ranges::fill(work_, 0);
    for (std::size_t i = 0; i < size_; ++i) work_[folded(i)] = values[i];
    for (std::size_t i = 0; i < size_; ++i) {
      const Row row = rows_[i];
      const double inverse = 1 / row[0];
#pragma GCC unroll 4
      for (std::size_t j = 1; j <= band; ++j) {
        const double factor = rows_[i][j] = row[j] * inverse;
#pragma GCC unroll 4
        for (std::size_t k = j; k <= band; ++k) rows_[i + j][k - j] -= factor * row[k];
        work_[i + j] -= factor * work_[i];
      }
      work_[i] *= inverse;
    }
    for (std::size_t i = size_; i-- > 0;) {
#pragma GCC unroll 4
      for (std::size_t j = band; j > 0; --j) work_[i] -= rows_[i][j] * work_[i + j];
    }
    for (std::size_t i = 0; i < size_; ++i) values[i] = work_[folded(i)];
  }

 private:
  static constexpr std::size_t band = 4;
  using Row = std::array<double, band + 1>;  ///< from the diagonal rightward

  std::size_t folded(std::size_t i) const { return 2 * i < size_ ? 2 * i : 2 * (size_ - i) - 1; }

  std::vector<Row> rows_;
  std::vector<double> work_;
  std::size_t size_;
};

}  // namespace wreckon::nav::racing
