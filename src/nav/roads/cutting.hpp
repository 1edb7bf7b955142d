#pragma once

#include "wreckon/nav/road_graph.hpp"

namespace wreckon::nav::roads {

struct Network {
  std::vector<Road> roads;
  std::vector<Junction> junctions;
};

/// Cuts a map's paths into roads wherever one ends on another or two cross.
Network cut_into_roads(const content::Map& map);

}  // namespace wreckon::nav::roads
