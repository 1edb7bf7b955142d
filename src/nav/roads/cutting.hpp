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
  terrain.any_repetition(area, extent, [&](Vec2 shift) {
    visit(shift);
    return false;
  });
}

}  // namespace wreckon::nav::roads
