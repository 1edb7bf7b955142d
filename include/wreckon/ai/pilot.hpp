#pragma once

#include <optional>
#include <span>
#include <vector>

#include "wreckon/ai/situation.hpp"

// Turning a wish into a move, by running the vehicle model. Every kind of driver uses these.
namespace wreckon::ai {

struct CoursePoint {
  Vec2 position;
  double speed = infinity;  ///< the most that is wanted here
};

/// Where a driver means to go: points in world coordinates, from about where the car is to at
/// least a braking distance and two seconds ahead, or to a point whose speed is 0.
using Course = std::span<const CoursePoint>;

struct Caution {
  std::optional<CarId> ignore;  ///< a car that the driver means to hit
  double margin_m = 0.4;        ///< the gap to keep from other cars
  bool shared_road = true;      ///< cars that are going along the course will follow its bends
  /// For explanations: why the course has the speeds that it has.
  std::string_view speed_reason = "the speed that it means to keep";
};

/// Drives forward along `course`, slowing in time for its bends and speeds, and leaves it where
/// the two-second check finds a threat.
sim::Move drive_course(const Situation& seen, Course course, const Caution& caution = {});

/// The same for open ground: heads for `point`, to pass it at no more than `speed`.
sim::Move drive_toward(const Situation& seen, Vec2 point, double speed,
                       const Caution& caution = {});

/// Negative in reverse.
inline double forward_speed(const sim::Motion& motion) {
  return dot(motion.velocity, direction(motion.pose.heading));
}

/// Brings the car to rest, whichever way it is rolling, short of anything that it can miss, and
/// keeps it there.
sim::Move halt(const Situation& seen);

}  // namespace wreckon::ai
