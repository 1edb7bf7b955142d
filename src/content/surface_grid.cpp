#include "wreckon/content/surface_grid.hpp"

namespace wreckon::content {
namespace {

constexpr double finest_surface_cell_m = 2;
constexpr double most_surface_cells_a_side = 512;
constexpr double most_edge_steps = 1'000'000;

/// The slabs of one road meet edge to edge, and the surface does not change there.
bool goes_on_across(const Patch& patch, const Segment& edge, const Patch& neighbour) {
  const Polygon& corners = neighbour.polygon;
  if (neighbour.surface != patch.surface || corners.size() != 4) return false;
  const auto found = std::ranges::find(corners, edge.b);
  return patch.polygon.size() == 4 && found != corners.end() &&
         corners[(found - corners.begin() + 1) % 4] == edge.a &&
         signed_area(corners) * signed_area(patch.polygon) > 0;
}

std::vector<Segment> borders_of(std::span<const Patch> patches) {
  std::vector<Segment> borders;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const Polygon& polygon = patches[i].polygon;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      const Segment edge{polygon[k], polygon[(k + 1) % polygon.size()]};
      if ((i > 0 && goes_on_across(patches[i], edge, patches[i - 1])) ||
          (i + 1 < patches.size() && goes_on_across(patches[i], edge, patches[i + 1]))) {
        continue;
      }
      borders.push_back(edge);
    }
  }
  return borders;
}

}  // namespace

SurfaceGrid::SurfaceGrid(std::span<const Patch> patches, std::optional<Vec2> tile,
                         const std::function<Surface(Vec2)>& surface_at)
    : repeats_(tile.has_value()) {
  if (patches.empty()) return;
  Aabb area;
  for (const Patch& patch : patches) area = merge(area, bounds_of(patch.polygon));
  area = tile ? Aabb{{}, *tile} : area.grown(finest_surface_cell_m);
  const auto cells_along = [](double size_m) {
    return static_cast<int>(
        std::min(std::ceil(size_m / finest_surface_cell_m), most_surface_cells_a_side));
  };
  low_ = area.low;
  outside_ = surface_at(low_);
  per_m_ = {std::exp2(share_bits) / area.size().x, std::exp2(share_bits) / area.size().y};
  columns_ = cells_along(area.size().x);
  rows_ = cells_along(area.size().y);
  const Vec2 cell{area.size().x / columns_, area.size().y / rows_};

  const std::vector<Segment> borders = borders_of(patches);
  const double step_m = std::min(cell.x, cell.y) / 2;
  double steps = 0;
  for (const Segment& edge : borders) steps += distance(edge.a, edge.b) / step_m;
  if (steps > most_edge_steps) return;
  cells_.resize(static_cast<std::size_t>(columns_) * rows_);
  for (const Segment& edge : borders) mark_mixed(edge, step_m);

  auto at = cells_.begin();
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column, ++at) {
      if (*at == mixed) continue;
      const Vec2 middle = low_ + Vec2{(column + 0.5) * cell.x, (row + 0.5) * cell.y};
      *at = column > 0 && at[-1] != mixed ? at[-1] : static_cast<std::uint8_t>(surface_at(middle));
    }
  }
}

/// A step is shorter than a cell, so its corners lie in all the cells that it touches.
void SurfaceGrid::mark_mixed(const Segment& edge, double step_m) {
  constexpr double rounding_m = 0.001;
  const int steps = 1 + static_cast<int>(distance(edge.a, edge.b) / step_m);
  for (int step = 0; step < steps; ++step) {
    const Segment piece{lerp(edge.a, edge.b, 1.0 * step / steps),
                        lerp(edge.a, edge.b, (step + 1.0) / steps)};
    const auto [low, high] = bounds_of(piece).grown(rounding_m);
    for (const Vec2 corner : {low, high, Vec2{low.x, high.y}, Vec2{high.x, low.y}}) {
      if (const auto cell = cell_at(corner)) cells_[*cell] = mixed;
    }
  }
}

}  // namespace wreckon::content
