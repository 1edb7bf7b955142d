#include "geometry/landscape.hpp"

#include <fmt/format.h>

#include "geometry/cell_shapes.hpp"
#include "geometry/outlines.hpp"
#include "geometry/roads.hpp"
#include "limits.hpp"

namespace wreckon::content {
namespace {

Aabb extent_of_contents(const Map& map, const Roads& roads) {
  constexpr double room_for_a_car_m = 5;
  Aabb extent = roads.index.bounds();
  for (const Obstacle& obstacle : map.obstacles)
    extent = merge(extent, bounds_of(obstacle.polygon));
  for (const SurfaceArea& area : map.surfaces)
    extent = merge(extent, bounds_of(area.patch.polygon));
  for (const Station& station : map.stations) {
    extent = merge(extent, around(station.stop, station.radius_m));
  }
  for (const Spawn& spawn : map.spawns) {
    extent = merge(extent, around(spawn.pose.position, map.cells ? 0 : room_for_a_car_m));
  }
  return extent;
}

/// The tile starts at the origin if the contents roughly do, and is otherwise centred on them.
Aabb tile_holding(const Aabb& contents, Vec2 size) {
  if (contents.low.x > contents.high.x) return {{}, size};
  const auto start = [](double centre, double side) {
    return centre > side / 8 && centre < side ? 0 : centre - side / 2;
  };
  const Vec2 low{start(contents.centre().x, size.x), start(contents.centre().y, size.y)};
  return {low, low + size};
}

bool within_limits(const Aabb& extent, std::optional<Vec2> repeat, const JsonField& root) {
  const Vec2 size = extent.size();
  if (std::max(size.x, size.y) > widest_map_m) {
    root.complain(
        fmt::format("the map spans ({:.0f}, {:.0f}) to ({:.0f}, {:.0f}), but may be at "
                    "most {} km across; look for a mistyped coordinate",
                    extent.low.x, extent.low.y, extent.high.x, extent.high.y, widest_map_m / 1000));
    return false;
  }
  if (repeat && std::max(size.x / repeat->x, size.y / repeat->y) > most_tiles_spanned) {
    root["repeat"].complain(
        fmt::format("the map's contents span {:.0f} x {:.0f} m, over {} times "
                    "this tile",
                    size.x, size.y, most_tiles_spanned));
    return false;
  }
  return true;
}

/// A slab needs a patch only if it differs from the ground, or from another patch beneath it. So
/// most maps have none, and the vehicle model need not look.
std::vector<Patch> lay_patches(const Map& map, const Roads& roads, Surface ground) {
  std::vector<Patch> patches;
  for (const SurfaceArea& area : map.surfaces) {
    if (area.under_roads) patches.push_back(area.patch);
  }
  std::vector<Aabb> unlike_ground;
  unlike_ground.reserve(patches.size());
  for (const Patch& patch : patches) unlike_ground.push_back(bounds_of(patch.polygon));
  for (const Slab& slab : roads.slabs) {
    if (map.paths[slab.path].surface != ground) unlike_ground.push_back(bounds_of(slab.outline()));
  }
  const SpatialIndex index(unlike_ground);
  for (const Slab& slab : roads.slabs) {
    if (index.any_in(bounds_of(slab.outline()), [](std::size_t) { return true; })) {
      patches.push_back(
          {{slab.outline().begin(), slab.outline().end()}, map.paths[slab.path].surface});
    }
  }
  for (const SurfaceArea& area : map.surfaces) {
    if (!area.under_roads) patches.push_back(area.patch);
  }
  return patches;
}

std::vector<Wall> raise_walls(const Map& map, const std::optional<Aabb>& bounds) {
  std::vector<Wall> walls;
  for (const std::vector<Vec2>& line : map.road_walls) {
    const bool closed = line.front() == line.back();
    add_walls(std::span(line).first(line.size() - (closed ? 1 : 0)), closed, walls);
  }
  for (const Obstacle& obstacle : map.obstacles) add_walls(obstacle.polygon, true, walls);
  if (map.cells) {
    add_cell_walls(*map.cells, walls);
  } else if (bounds) {
    add_walls(rectangle_outline(*bounds), true, walls);
  }
  return walls;
}

}  // namespace

void build_landscape(Map& map, Terrain::Parts parts, const JsonField& root) {
  const Roads roads = pave_roads(map.paths);
  const Aabb contents = merge(extent_of_contents(map, roads), parts.bounds.value_or(Aabb{}));
  if (!within_limits(contents, parts.repeat, root)) return;

  auto walls = road_walls(map.paths, roads, parts.repeat);
  if (!walls) return root["paths"].complain("the walled roads lie over each other too many times");
  map.road_walls = std::move(*walls);
  parts.walls = raise_walls(map, parts.bounds);
  if (parts.walls.size() > most_walls) {
    return root.complain(fmt::format("the map needs more than {} pieces of wall", most_walls));
  }

  if (map.cells) {
    for (const Aabb& block : blocked_rectangles(*map.cells)) {
      map.obstacles.push_back({rectangle_outline(block)});
    }
  }
  for (const Obstacle& obstacle : map.obstacles) parts.solids.push_back(obstacle.polygon);
  parts.patches = lay_patches(map, roads, parts.ground);
  map.extent = parts.repeat ? tile_holding(contents, *parts.repeat) : contents;
  map.terrain = Terrain(std::move(parts));
}

}  // namespace wreckon::content
