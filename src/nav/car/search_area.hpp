#pragma once

#include "wreckon/nav/flow_field.hpp"
#include "wreckon/nav/planner.hpp"

namespace wreckon::nav::car {

/// The fenced piece of ground on which one search takes place, and the car on it. Poses are the
/// rear axle's, and positions are measured from the query's start, so that they keep their
/// precision on any map.
class SearchArea {
 public:
  SearchArea(const content::Terrain& terrain, const CarQuery& query, int depth);

  const Frame& frame() const { return frame_; }

  /// Never more than the distance from the body to the nearest wall, and close to it up to a metre.
  double gap(const Box& body) const;
  /// How much of `arc` can be driven. The body keeps clear all the way, not just where sampled.
  double free_length(const Pose& from, const Arc& arc) const;
  bool clear(Pose from, std::span<const Arc> arcs) const;

  /// Lets the margin shrink toward a pose that a route must begin or end at.
  void admit(const Pose& end);

  /// The flow, for the body's centre, to all cells within `radius_m` of `point`.
  FlowField flow_to(Vec2 point, double radius_m) const;
  /// Infinite if the flow does not reach the point.
  double metres_along(const FlowField& flow, Vec2 point) const;

 private:
  struct Range {
    int first = -1;  ///< not yet gathered
    int count = 0;
  };
  struct TightEnd {
    Vec2 centre;
    double margin_m = 0;
  };

  double margin_at(Vec2 centre) const;
  std::span<const Box> edges_near(Cell cell) const;

  CarShape car_;
  double body_radius_m_;
  double margin_m_;
  Frame frame_;
  std::vector<Segment> walls_;
  std::vector<float> clearances_;
  Grid grid_;
  std::vector<TightEnd> tight_ends_;

  // The walls that a body centred in each block of cells can come near, gathered on first use.
  int block_cells_;
  mutable std::vector<Range> blocks_;
  mutable std::vector<Box> edges_;  ///< walls, as boxes of no width
};

}  // namespace wreckon::nav::car
