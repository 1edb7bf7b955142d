#pragma once

#include "wreckon/nav/course_graph.hpp"

namespace wreckon::nav {

/// Distances along a piece of road.
struct RoadStretch {
  double first_m = 0;
  double last_m = 0;
};

/// What a car meets on a piece of road, if it keeps to it.
struct Passage {
  std::vector<RoadStretch> blockages;
  std::vector<RoadStretch> islands;  ///< which it can pass on either side
};

class PassageFinder {
 public:
  explicit PassageFinder(const content::Map& map);

  Passage along(const PathPiece& piece, double car_width_m, Side side = Side::either) const;

 private:
  bool may_be_obstructed(const content::PathPoint& section, double car_width_m) const;

  const content::Map& map_;
  SpatialIndex obstacles_;
};

/// Whether these bodies, with the terrain, leave a car no way along a short piece of road. A road
/// with no walls is never blocked, since the car can leave it.
bool is_blocked_by(std::span<const Box> bodies, const content::Terrain& terrain,
                   const PathPiece& piece, double car_width_m, Side side);

}  // namespace wreckon::nav
