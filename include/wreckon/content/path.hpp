#pragma once

#include <string>
#include <utility>
#include <vector>

#include "wreckon/content/surface.hpp"
#include "wreckon/core/geometry.hpp"

namespace wreckon::content {

/// A designer's wish for cars on one type of tyres, or on any if `tyres` is empty.
struct TyreHint {
  std::string tyres;
  std::optional<double> speed;
  std::optional<double> offset_m;  ///< to the left of the centre line
};

struct Waypoint {
  Vec2 position;
  double left_m = 0;  ///< from the centre line to the road's edge
  double right_m = 0;
  std::vector<TyreHint> hints;
  double distance_m = 0;  ///< along the centre line
};

/// One cross-section of a road.
struct PathPoint {
  Vec2 position;
  Vec2 tangent;  ///< unit
  double left_m = 0;
  double right_m = 0;
  double distance_m = 0;
};

/// Where something is, measured along and across a path.
struct PathPlace {
  double distance_m = 0;
  double offset_m = 0;  ///< to the left
};

struct Path {
  std::string name;
  bool loop = false;
  bool walls = false;
  Surface surface = Surface::tarmac;
  std::string meta;  ///< JSON for clients, or empty
  std::vector<Waypoint> waypoints;
  /// The centre line, a point every 5 m or so at most, with corners rounded just enough that
  /// neighbouring cross-sections do not cross on the road. A loop does not repeat its first point.
  std::vector<PathPoint> centre;
  double length_m = 0;

  /// Wraps round a loop, and stops at the ends of an open path.
  PathPoint at(double distance_m) const;
  /// The nearest place on the whole path.
  PathPlace locate(Vec2 point) const;
  /// The nearest place within `window_m` of `near_m` along the path, so that a car keeps its branch
  /// where the path crosses itself.
  PathPlace locate(Vec2 point, double near_m, double window_m) const;
};

}  // namespace wreckon::content
