#pragma once

#include <boost/container/static_vector.hpp>

#include "look_ahead.hpp"
#include "reference_line.hpp"

// The one way of stopping: can a car still come to rest, and how?
namespace wreckon::ai {

/// No driver risks a crash at more than this for the sake of anything else.
inline constexpr double hard_crash_speed = 6;

/// What a driver counts on from its brakes on the ground there, in m/s².
double braking_at(const Situation& seen, Vec2 position);

/// The least of that within `ahead_m` along `line`, where bends take their share of the grip.
double braking_on(const Situation& seen, const ReferenceLine& line, double ahead_m);

/// The speed after this turn from which the car can still slow to `final_speed` within `room_m`.
double speed_within(const Situation& seen, const ReferenceLine& line, double room_m,
                    double final_speed);

/// Where a car goes while it brakes to rest.
struct BrakingPath {
  boost::container::static_vector<Placement, 40> path;
  std::size_t first_slice = 0;
  std::size_t stride = 1;

  Sweep sweep(Vec2 half_size) const {
    return {{path.data(), path.size()}, half_size, first_slice, stride};
  }
};

/// In a straight line.
BrakingPath braking_from(const Situation& seen, const Origin& origin);

/// Along `line`, or back along it if `speed` is negative, while it moves over to `offset_m`.
BrakingPath braking_along(const Situation& seen, const ReferenceLine& line, LinePlace from,
                          double speed, double offset_m, std::size_t first_slice);

struct Stop {
  Candidate first_turn;
  std::optional<Contact> contact;  ///< in that turn, or in the straight braking after it
};

/// The straightest way of coming to rest that harms nothing, or else the one that harms least.
/// It steers for up to `turns`.
Stop best_stop(const LookAhead& look, const Origin& origin, const Margins& margins, int turns = 1);

/// A stop to make in place of a move that leads to `feared`, if the stop is better.
std::optional<sim::Move> stop_instead(const LookAhead& look, const Contact& feared,
                                      const Margins& margins);

/// What a car that makes this move could no longer miss afterwards, if anything.
std::optional<Contact> trap_after(const LookAhead& look, const Candidate& candidate,
                                  const Margins& margins, int turns = 1);

}  // namespace wreckon::ai
