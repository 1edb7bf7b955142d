#pragma once

#include <optional>
#include <vector>

#include "wreckon/content/surface_grid.hpp"
#include "wreckon/core/point_index.hpp"
#include "wreckon/core/spatial_index.hpp"

namespace wreckon::content {

/// A piece of a wall or of an obstacle's outline, at least a centimetre long.
struct Wall {
  Segment segment;
  /// The vertices before `a` and after `b`, which let a car slide over the joint without snagging.
  /// At a free end, each is the far end of this same segment.
  Vec2 before;
  Vec2 after;
};

/// Everything static that a car can hit or drive on. All queries take and give world positions: on
/// a repeating map they see every repetition.
class Terrain {
 public:
  struct Parts {
    std::vector<Wall> walls;      ///< including the outlines of the solids and the bounds
    std::vector<Polygon> solids;  ///< simple polygons
    std::vector<Patch> patches;   ///< later ones lie on top
    Surface ground = Surface::tarmac;
    std::optional<Aabb> bounds;  ///< all outside is solid
    std::optional<Vec2> repeat;
  };

  Terrain() = default;
  explicit Terrain(Parts parts);

  const Parts& parts() const { return parts_; }

  /// Calls `test(wall)` for walls whose bounds meet `area`, until it returns true.
  template <class Test>
  bool any_wall_in(const Aabb& area, Test&& test) const {
    return any_repetition(area, wall_index_.bounds(), [&](Vec2 shift) {
      return wall_index_.any_in(area.shifted(-shift), [&](std::size_t i) {
        const Wall& wall = parts_.walls[i];
        return test(Wall{{wall.segment.a + shift, wall.segment.b + shift},
                         wall.before + shift,
                         wall.after + shift});
      });
    });
  }

  template <class Visit>
  void for_each_wall_in(const Aabb& area, Visit&& visit) const {
    any_wall_in(area, [&](const Wall& wall) {
      visit(wall);
      return false;
    });
  }

  /// Inside an obstacle, or out of bounds.
  bool solid_at(Vec2 point) const;
  /// Whether a body here would touch a wall or stand in something solid.
  bool blocks(const Box& body) const;
  /// How far along `ray`, from 0 to 1, it first meets a wall.
  std::optional<double> raycast(const Segment& ray) const;
  bool clear_between(Vec2 from, Vec2 to) const;

  Surface surface_at(Vec2 point) const {
    if (parts_.patches.empty()) return parts_.ground;
    const std::optional<Surface> known = surfaces_.at(point);
    return known ? *known : topmost_surface(point);
  }
  /// The same, from the patches themselves.
  Surface topmost_surface(Vec2 point) const;

  /// What to add to `point`, as the file gives it, to reach its repetition nearest to `near`.
  Vec2 shift_toward(Vec2 point, Vec2 near) const;

  /// Calls `test(shift)` for each repetition in which `extent` meets `area`, until it returns true.
  template <class Test>
  bool any_repetition(const Aabb& area, const Aabb& extent, Test&& test) const {
    if (!parts_.repeat) return test(Vec2{});
    if (extent.low.x > extent.high.x) return false;
    const Vec2 tile = *parts_.repeat;
    const auto first = [](double gap, double size) {
      const auto whole = static_cast<std::int64_t>(gap / size);
      return whole * size < gap ? whole + 1 : whole;
    };
    const Vec2 behind = area.low - extent.high;
    const Vec2 ahead = area.high - extent.low;
    for (auto row = first(behind.y, tile.y); row * tile.y <= ahead.y; ++row) {
      for (auto column = first(behind.x, tile.x); column * tile.x <= ahead.x; ++column) {
        if (test(Vec2{column * tile.x, row * tile.y})) return true;
      }
    }
    return false;
  }

 private:
  Parts parts_;
  SpatialIndex wall_index_;
  SpatialIndex solid_index_;
  std::vector<Aabb> patch_bounds_;
  PointIndex patch_index_;
  SurfaceGrid surfaces_;
};

}  // namespace wreckon::content
