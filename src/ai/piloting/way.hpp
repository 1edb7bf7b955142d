#pragma once

#include <vector>

#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai::piloting {

/// A point on a way, and the stretch from it to the next.
struct Mark {
  Vec2 position;
  double curvature = 0;
  double speed = 0;  ///< the most from which the car can still take all that follows
  double grip = 0;   ///< m/s² that the ground gives this car
  Vec2 tangent;      ///< toward the next mark
  double distance_m = 0;
};

/// Where something is, along and across a way.
struct Place {
  std::size_t mark = 0;
  double distance_m = 0;
  double offset_m = 0;  ///< to the left
  Vec2 tangent;
};

/// A position, and the direction of a body there.
struct Spot {
  Vec2 position;
  Vec2 facing;
};

/// The next few seconds of a line to drive, with its speeds. It runs on straight past both ends.
class Way {
 public:
  /// Takes at least two marks, and fills in their tangents and distances.
  explicit Way(std::vector<Mark> marks, Vec2 car);

  std::span<const Mark> marks() const { return marks_; }
  /// The place of the car for which the way was made.
  const Place& start() const { return start_; }

  /// Walks from mark `near`, and so keeps to one branch where the way crosses itself.
  Place locate(Vec2 point, std::size_t near) const;
  /// The last mark at or before `distance_m`, walking from mark `near`.
  std::size_t mark_at(double distance_m, std::size_t near) const;
  Spot spot_at(double distance_m, double offset_m, std::size_t mark) const;

  /// The highest speed, up to `most`, that a car may have after one turn of steady acceleration
  /// from `speed` at `from`, if it keeps to `pace` times the way's speeds. Below zero, the car has
  /// to stop before the turn is over.
  double speed_to_reach(const Place& from, double speed, double most, double pace) const;

  /// The offset at which a car that starts with `velocity` can straighten up without effort.
  double settling_offset_m(Vec2 velocity) const {
    return start_.offset_m + 0.5 * cross(start_.tangent, velocity);
  }

  /// Brings all braking forward by this distance.
  void brake_sooner(double by_m);

  /// How far along a wall first stands across it.
  double clear_m = infinity;

 private:
  std::vector<Mark> marks_;
  Place start_;
};

/// Works out how fast this driver can take `course`.
Way way_along(const Situation& seen, Course course);

/// The quickest of the simple ways to `point`: an arc, and then a straight.
std::vector<CoursePoint> course_toward(const Situation& seen, Vec2 point, double speed);

}  // namespace wreckon::ai::piloting
