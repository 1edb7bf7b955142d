#pragma once

#include "circuit.hpp"
#include "look_ahead/look_ahead.hpp"

namespace wreckon::ai::racing {

/// A car on the same stretch of road.
struct Rival {
  Runner runner;
  Obstacle* obstacle = nullptr;
  double ahead_m = 0;  ///< centre to centre
  double gap_m = 0;    ///< bumper to bumper; negative when they overlap
  double closing_speed = 0;
  double left_m = 0;  ///< across the road, centre to centre
};

struct Traffic {
  std::vector<Rival> rivals;  ///< nearest first
  // The nearest rival on each side that overlaps the car, or soon will.
  const Rival* on_left = nullptr;
  const Rival* on_right = nullptr;
};

/// Also gives `look` a racer's forecast of each car that is on the circuit.
Traffic traffic_around(LookAhead& look, const Runner& self, std::span<const Competitor> field);

/// The nearest car that will be ahead, `shift_m` to the left of `line`, after this turn.
const Obstacle* leader_on(const ReferenceLine& line, double shift_m, const Runner& self,
                          std::span<const Rival> rivals);

}  // namespace wreckon::ai::racing
