#pragma once

#include "wreckon/nav/road_graph.hpp"

namespace wreckon::nav::roads {

struct Network {
  std::vector<Road> roads;
  std::vector<Junction> junctions;
};

/// Cuts a map's paths into roads wherever one ends on another or two cross.
Network cut_into_roads(const content::Map& map);

/// Calls `visit(shift)` for each repetition of the map in which `extent` meets `area`.
template <class Visit>
void for_each_repetition(const content::Terrain& terrain, const Aabb& extent, const Aabb& area,
                         Visit&& visit) {
  const auto& tile = terrain.parts().repeat;
  if (!tile) return visit(Vec2{});
  const Vec2 behind = area.low - extent.high;
  const Vec2 ahead = area.high - extent.low;
  for (auto row = std::llround(std::ceil(behind.y / tile->y)); row * tile->y <= ahead.y; ++row) {
    for (auto x = std::llround(std::ceil(behind.x / tile->x)); x * tile->x <= ahead.x; ++x) {
      visit(Vec2{x * tile->x, row * tile->y});
    }
  }
}

}  // namespace wreckon::nav::roads
