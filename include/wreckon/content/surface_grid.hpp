#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "wreckon/content/surface.hpp"
#include "wreckon/core/geometry.hpp"

namespace wreckon::content {

struct Patch {
  Polygon polygon;
  Surface surface = Surface::tarmac;
};

/// The surface of each cell that has only one. It spares most lookups the patches' polygons.
class SurfaceGrid {
 public:
  SurfaceGrid() = default;
  /// The map repeats every `tile`, if that is given.
  SurfaceGrid(std::span<const Patch> patches, std::optional<Vec2> tile,
              const std::function<Surface(Vec2)>& surface_at);

  /// Nothing if the point's cell has several, or the patches were too many for a grid.
  std::optional<Surface> at(Vec2 point) const {
    if (cells_.empty()) return std::nullopt;
    const std::optional<std::size_t> cell = cell_at(point);
    if (!cell) return outside_;
    return cells_[*cell] != mixed ? std::optional(Surface(cells_[*cell])) : std::nullopt;
  }

 private:
  static constexpr std::uint8_t mixed = UINT8_MAX;
  static constexpr int share_bits = 32;

  std::optional<std::size_t> cell_at(Vec2 point) const {
    // Shares of the grid's size, with 32 bits after the point. Dropping the other bits wraps them.
    const auto x = static_cast<std::int64_t>((point.x - low_.x) * per_m_.x);
    const auto y = static_cast<std::int64_t>((point.y - low_.y) * per_m_.y);
    if (!repeats_ && (x | y) >> share_bits != 0) return std::nullopt;
    const auto scaled = [](std::int64_t share, std::size_t cells) {
      return static_cast<std::uint32_t>(share) * cells >> share_bits;
    };
    return scaled(y, rows_) * columns_ + scaled(x, columns_);
  }
  void mark_mixed(const Segment& edge, double step_m);

  Vec2 low_;
  Vec2 per_m_;
  int columns_ = 0;
  int rows_ = 0;
  bool repeats_ = false;
  Surface outside_ = Surface::tarmac;
  std::vector<std::uint8_t> cells_;
};

}  // namespace wreckon::content
