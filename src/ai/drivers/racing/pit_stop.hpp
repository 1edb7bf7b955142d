#pragma once

#include "wreckon/ai/racer.hpp"

namespace wreckon::ai::racing {

struct PitStop {
  std::uint32_t station = 0;
  nav::CoursePlace place;
  double gain_s = 0;  ///< over the rest of the race, less the stop itself but not the way to it
};

/// The stop within the next lap that would gain the car most, if any would.
std::optional<PitStop> best_pit_stop(const Situation& seen, const Competitor& own, double lap_s);

/// The move of a car that is at the station where it means to stop, or nearly.
std::optional<sim::Move> make_pit_stop(const Situation& seen, Competitor& own,
                                       Navigator& navigator);

}  // namespace wreckon::ai::racing
