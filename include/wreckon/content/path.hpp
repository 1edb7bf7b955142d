#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "wreckon/content/surface.hpp"
#include "wreckon/core/geometry.hpp"

namespace wreckon::content {

/// A path's end joins another path if it lies on that road, or within this distance of its edge.
inline constexpr double join_reach_m = 4;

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
  double distance_m = 0;   ///< along the centre line
  std::string meta;        ///< JSON for clients, or empty
  std::size_t number = 0;  ///< its index in the file, which counts repeated points too
};

/// One cross-section of a road.
struct PathPoint {
  Vec2 position;
  Vec2 tangent;  ///< unit
  double left_m = 0;
  double right_m = 0;
  double distance_m = 0;

  /// The point `offset_m` to the left of the centre line.
  Vec2 beside(double offset_m) const { return position + left_of(tangent) * offset_m; }
};

/// Where something is, measured along and across a path.
struct PathPlace {
  double distance_m = 0;
  double offset_m = 0;  ///< the whole distance from the centre line, positive on its left
};

struct Path {
  std::string name;
  bool loop = false;
  bool walls = false;
  bool closed = false;  ///< to races
  Surface surface = Surface::tarmac;
  std::string meta;  ///< JSON for clients, or empty
  std::vector<Waypoint> waypoints;
  /// The centre line, a point every 5 m or so at most, with corners rounded just enough that
  /// neighbouring cross-sections do not cross on the road. A loop does not repeat its first point.
  std::vector<PathPoint> centre;
  double length_m = 0;
  /// For each of `centre.size()` equal shares of the length, the point at or before its start.
  std::vector<std::uint32_t> milestones;

  /// Wraps round a loop, and stops at the ends of an open path.
  PathPoint at(double distance_m) const;
  /// The nearest place on the whole path.
  PathPlace locate(Vec2 point) const;
  /// The nearest place within `window_m` of `near_m` along the path, so that a car keeps its branch
  /// where the path crosses itself.
  PathPlace locate(Vec2 point, double near_m, double window_m) const;
};

/// Readies `at` and `locate` on a path whose centre line and length are filled in.
void set_milestones(Path& path);

/// Whether the point lies between the edges of any of these paths.
bool is_on_a_road(std::span<const Path> paths, Vec2 point);

}  // namespace wreckon::content
