#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wreckon/core/geometry.hpp"

namespace wreckon {

/// Finds in constant time which of a fixed set of rectangles may hold a point. It is a grid, as
/// fine as a bound on its memory allows.
class PointIndex {
 public:
  PointIndex() = default;
  explicit PointIndex(std::span<const Aabb> items);

  const Aabb& bounds() const { return bounds_; }

  /// In order of item.
  std::span<const std::uint32_t> candidates(Vec2 point) const {
    if (!contains(bounds_, point)) return {};
    const std::size_t cell = row_of(point) * columns_ + column_of(point);
    return std::span(items_).subspan(starts_[cell], starts_[cell + 1] - starts_[cell]);
  }

 private:
  std::size_t column_of(Vec2 point) const {
    return static_cast<std::size_t>((point.x - bounds_.low.x) * cells_per_m_);
  }
  std::size_t row_of(Vec2 point) const {
    return static_cast<std::size_t>((point.y - bounds_.low.y) * cells_per_m_);
  }
  std::size_t cells_under(const Aabb& area) const;

  Aabb bounds_;
  double cells_per_m_ = 1;
  std::size_t columns_ = 0;
  std::vector<std::uint32_t> starts_;  ///< where each cell's run of `items_` begins
  std::vector<std::uint32_t> items_;
};

}  // namespace wreckon
