#pragma once

#include "look_ahead/look_ahead.hpp"
#include "look_ahead/reference_line.hpp"
#include "wreckon/ai/pilot.hpp"

// Two drivers that meet cannot dodge by each other's forecasts, since both move at once. So each
// works out the same answers from what both can see: which side to keep to, and who goes first
// through a gap for one. Until they are side by side, each can stop within its share of the gap.
namespace wreckon::ai::steering {

/// Cars come toward each other if they point more than 120 degrees apart.
inline constexpr double opposed_cosine = -0.5;

/// A driver's part in passing one car that comes the other way.
struct Meeting {
  const Obstacle* obstacle = nullptr;
  double side = 1;  ///< +1 if that car is to pass on our left, and -1 on our right
  bool on_a_road = false;
  double most_speed = infinity;
  bool waits = false;  ///< that car has the gap
};

struct Meetings {
  std::vector<Meeting> each;
  std::vector<CoursePoint> course;  ///< the line, moved over; empty if it can stay where it is
};

/// How far two cars that have no road to follow may leave their courses before they meet.
double straying_in_the_open_m(const Situation& seen, const sim::SeenCar& car);

/// The speed from which the driver can all but stop in its share of the gap to an oncoming car.
double speed_within_share(const Situation& seen, const ReferenceLine& line, const sim::SeenCar& car,
                          double gap_m);

Meetings meetings_on(const ReferenceLine& line, const LookAhead& look);

}  // namespace wreckon::ai::steering
