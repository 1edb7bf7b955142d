#pragma once

#include "obstacle.hpp"
#include "reference_line.hpp"

// Where an obstacle is going.
namespace wreckon::ai {

/// Cars count as going the same way within about 40 degrees.
inline constexpr double same_way_cosine = 0.75;

/// A car keeps its velocity and, for a while, its rate of turn. A wreck slows, and so does a car
/// that is known to be `stopping`.
void forecast_present_course(const Situation& seen, Obstacle& obstacle, bool stopping = false);
/// A dropped object slides to a stop.
void forecast_slide(Obstacle& obstacle);

/// The car's place on `line`, if it is driving along it in either direction.
std::optional<LinePlace> place_in_traffic(const ReferenceLine& line, const sim::SeenCar& car);

/// A car follows the bends of `line`: at a steady speed, or at the line's own speeds if its
/// `vehicle` is given. It does not run into `leader`.
void forecast_along(const ReferenceLine& line, const LinePlace& place, Obstacle& obstacle,
                    const sim::Vehicle* vehicle = nullptr, const Obstacle* leader = nullptr);

/// A car on a line that means to stay behind something.
struct Follower {
  LinePlace place;
  double speed = 0;
  double gap_m = 0;  ///< from its own centre to the leader's tail
};

/// The speed at the end of the turn numbered `turn`, from 0, that closes up to the gap and no more.
double following_speed(const ReferenceLine& line, const Follower& follower, const Obstacle& leader,
                       std::size_t turn);

}  // namespace wreckon::ai
