#pragma once

#include <optional>
#include <string>

#include "way.hpp"

// What is near a driver, and where it is going.
namespace wreckon::ai::piloting {

/// Two turns are checked. A third shows whether the car is trapped after them.
inline constexpr std::size_t turns_planned = 3;
inline constexpr std::size_t slices = sim::slices_per_turn;

/// Slower than this, a car counts as standing.
inline constexpr double moving_speed = 1;

/// Where a body is now, and at the end of each slice to come.
using Trace = std::array<Spot, turns_planned * slices + 1>;

inline double speed_in(const Trace& trace, std::size_t slice) {
  return distance(trace[slice - 1].position, trace[slice].position) / sim::slice_s;
}

/// Another car, a wreck, or something dropped.
struct Obstacle {
  const sim::Car* car = nullptr;
  const sim::Hazard* hazard = nullptr;
  double half_length = 0;
  double half_width = 0;
  Trace trace;
  /// Only this many slices of the trace concern us: a car that is behind must miss us.
  std::size_t heeded = turns_planned * slices;
  bool tailing = false;   ///< it is right behind, so that a crash would be its own doing
  bool same_way = false;  ///< it is moving, and in about our direction
  /// For a car that is about to cross our path or meet us: +1 if both drivers will want to have the
  /// other pass on their left, and -1 for their right. Each works out the same sign, so they never
  /// mirror each other.
  double passing_side = 0;

  bool driven() const { return car != nullptr && car->drivable(); }
};

/// The cars that could come anywhere near ours within the plan. In a crowd, only a dozen.
std::vector<const sim::Car*> cars_within_reach(const Situation& seen);

/// The car's place on `way`, if it is driving along it in either direction.
std::optional<Place> place_in_traffic(const Way& way, const sim::Car& car);

/// A car that keeps its velocity and, for a while, its rate of turn.
Obstacle forecast(const Situation& seen, const sim::Car& car);
/// A car that follows the bends of `way`: at a steady speed, or at the way's own speeds if its
/// `vehicle` is given. It does not run into `leader`.
Obstacle forecast(const Situation& seen, const sim::Car& car, const Way& way, const Place& place,
                  const sim::Vehicle* vehicle = nullptr, const Obstacle* leader = nullptr);

/// A car on a way that means to stay behind something.
struct Follower {
  Place place;
  double speed = 0;
  double gap_m = 0;  ///< from its own centre to the leader's tail
};

/// The speed at the end of the turn numbered `turn`, from 0, that closes up to the gap and no more.
double following_speed(const Way& way, const Follower& follower, const Obstacle& leader,
                       std::size_t turn);

/// Adds the mines, spikes and oil that are within reach.
void add_hazards(const Situation& seen, std::vector<Obstacle>& obstacles);

/// Such as "car 3" or "oil".
std::string describe(const Obstacle& obstacle);

}  // namespace wreckon::ai::piloting
