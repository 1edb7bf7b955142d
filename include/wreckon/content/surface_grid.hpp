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

  /// Nothing if the point's cell has several, or is outside the grid.
  std::optional<Surface> at(Vec2 point) const {
    const std::optional<std::size_t> cell = cell_at(point);
    return cell && cells_[*cell] != mixed ? std::optional(Surface(cells_[*cell])) : std::nullopt;
  }

 private:
  static constexpr std::uint8_t mixed = UINT8_MAX;

  std::optional<std::size_t> cell_at(Vec2 point) const {
    // As shares of the grid's size.
    Vec2 at{(point.x - low_.x) * per_m_.x, (point.y - low_.y) * per_m_.y};
    if (repeats_) at -= Vec2{std::floor(at.x), std::floor(at.y)};
    if (cells_.empty() || !(at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1)) return std::nullopt;
    return static_cast<std::size_t>(static_cast<int>(at.y * rows_) * columns_ +
                                    static_cast<int>(at.x * columns_));
  }
  void mark_mixed(const Segment& edge, double step_m);

  Vec2 low_;
  Vec2 per_m_;
  int columns_ = 0;
  int rows_ = 0;
  bool repeats_ = false;
  std::vector<std::uint8_t> cells_;
};

}  // namespace wreckon::content
