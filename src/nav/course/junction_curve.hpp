#pragma once

#include "wreckon/nav/course_graph.hpp"

// The curve by which a route goes from one road on to the next.
namespace wreckon::nav::course {

/// Whether one piece is the next part of the other's road.
bool carries_on(const PathPiece& before, const PathPiece& after);

/// How much of each of the two roads the curve replaces. None, where a road just carries on.
struct Trims {
  double before_m = 0;
  double after_m = 0;
};

Trims trims_between(const PathPiece& before, const PathPiece& after);

/// Its cross-sections, without its ends. Their distances are shares of the curve, from 0 to 1.
std::vector<content::PathPoint> curve_between(const PathPiece& before, const PathPiece& after,
                                              const Trims& trims);

/// Where junctions lie close together, the short roads between them would kink the route or fold it
/// back. This leaves out those that one curve can replace without leaving the roads.
void drop_links_inside_junctions(std::vector<Link>& route, bool loop);

}  // namespace wreckon::nav::course
