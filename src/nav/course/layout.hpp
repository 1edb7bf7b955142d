#pragma once

#include "main_route.hpp"

namespace wreckon::nav::course {

/// A checkpoint on the main route that no branch may go round.
struct FixedCheckpoint {
  double distance_m = 0;
  std::string meta;
};

struct Layout {
  CourseGraph graph;
  std::vector<FixedCheckpoint> fixed;    ///< in order
  std::vector<std::size_t> unreachable;  ///< of the map's checkpoints
  bool placed = false;                   ///< by the designer, so that no more are derived
};

/// The map must have a circuit.
Layout lay_out(const Atlas& atlas);

/// The main route, and each other road that leads from one place on the course to a later one.
/// A branch of a loop goes round the shorter part of it. With `either_way`, it may go round the
/// longer if only the shorter holds a fixed checkpoint or the line. Nodes are left unsorted and
/// unconnected.
CourseGraph with_branches(const OpenRoads& roads, std::span<const DirectedEdge> main,
                          std::span<const FixedCheckpoint> fixed, bool either_way);

}  // namespace wreckon::nav::course
