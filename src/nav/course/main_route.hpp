#pragma once

#include "wreckon/nav/course_graph.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::nav::course {

/// An open road from one junction to the next.
struct Edge {
  PathPiece piece;
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

/// An edge driven one way: twice its index, plus one if against its path.
using DirectedEdge = std::uint32_t;

struct EdgePlace {
  std::uint32_t edge = 0;
  double along_m = 0;
};

/// The roads that a race may use. The circuit is also cut at its start line.
struct OpenRoads {
  explicit OpenRoads(const Atlas& atlas);

  Edge driven(DirectedEdge way) const {
    const Edge& edge = edges[way / 2];
    return way % 2 == 0 ? edge : Edge{edge.piece.reversed(), edge.to, edge.from};
  }
  EdgePlace nearest(Vec2 point) const;

  std::vector<Edge> edges;  ///< the circuit's first, from its start
  std::size_t circuit_edges = 0;
  std::vector<std::vector<DirectedEdge>> exits;  ///< of each junction
};

struct MainRoute {
  std::vector<DirectedEdge> ways;
  /// The course distance of each place that it was to pass, if a road leads through it.
  std::vector<std::optional<double>> passes_m;
  bool whole = true;  ///< it gets to the finish
};

/// From the start through `places` to the finish, with no turning back, and along the circuit
/// wherever it can. `barred` has a flag for each edge, or is empty.
MainRoute route_through(const OpenRoads& roads, std::span<const EdgePlace> places,
                        const std::vector<bool>& barred = {});

}  // namespace wreckon::nav::course
