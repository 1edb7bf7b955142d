#pragma once

#include <string_view>
#include <vector>

#include "sweep.hpp"

namespace wreckon::ai {

/// A point on a line, and the stretch from it to the next.
struct ReferencePoint {
  Vec2 position;
  double curvature = 0;
  double speed = 0;  ///< the most from which the car can still take all that follows
  double grip = 0;   ///< m/s² that the ground gives this car
  Vec2 tangent;      ///< toward the next point
  double distance_m = 0;
};

/// Where something is, along and across a line.
struct LinePlace {
  std::size_t point = 0;
  double distance_m = 0;
  double offset_m = 0;  ///< to the left
  Vec2 tangent;
};

/// The next few seconds of a line to drive, with its speeds. It runs on straight past both ends.
class ReferenceLine {
 public:
  /// Takes at least two points, and fills in their tangents and distances.
  explicit ReferenceLine(std::vector<ReferencePoint> points, Vec2 car);

  std::span<const ReferencePoint> points() const { return points_; }
  /// The place of the car for which the line was made.
  const LinePlace& start() const { return start_; }

  /// Walks from point `near`, and so keeps to one branch where the line crosses itself.
  LinePlace locate(Vec2 point, std::size_t near) const;
  /// The last point at or before `distance_m`, walking from point `near`.
  std::size_t point_at(double distance_m, std::size_t near) const {
    while (near + 2 < points_.size() && points_[near + 1].distance_m <= distance_m) ++near;
    while (near > 0 && points_[near].distance_m > distance_m) --near;
    return near;
  }
  Placement placement_at(const LinePlace& place) const;
  /// Moves `place` on by what a car at its offset drives. The inside of a bend is shorter.
  void advance(LinePlace& place, double travel_m) const;

  /// The highest speed, up to `most`, that a car may have after one turn of steady acceleration
  /// from `speed` at `from`, if it keeps to `pace` times the line's speeds. Below zero, the car has
  /// to stop before the turn is over.
  double speed_to_reach(const LinePlace& from, double speed, double most, double pace) const;

  /// The offset at which a car that starts with `velocity` can straighten up without effort.
  double settling_offset_m(Vec2 velocity) const {
    return start_.offset_m + 0.5 * cross(start_.tangent, velocity);
  }

  /// Brings all braking forward by this distance.
  void brake_sooner(double by_m);

  /// For explanations: what sets a speed that neither a bend nor the ground does. A racing
  /// line has no such reason, but for its waypoints.
  std::string_view speed_reason;

 private:
  std::vector<ReferencePoint> points_;
  LinePlace start_;
};

}  // namespace wreckon::ai
