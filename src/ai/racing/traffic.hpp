#pragma once

#include "circuit.hpp"

namespace wreckon::ai::racing {

/// A car on the same stretch of road.
struct Rival {
  Runner runner;
  piloting::Obstacle* obstacle = nullptr;
  double ahead_m = 0;  ///< centre to centre
  double gap_m = 0;    ///< bumper to bumper; negative when they overlap
  double closing_speed = 0;
  double left_m = 0;  ///< across the road, centre to centre
};

struct Traffic {
  std::vector<Rival> rivals;  ///< nearest first
  std::vector<piloting::Obstacle> obstacles;
  // The nearest rival on each side that overlaps the car, or soon will.
  const Rival* on_left = nullptr;
  const Rival* on_right = nullptr;
};

Traffic traffic_around(const Situation& seen, const Runner& self,
                       std::span<const Competitor> field);

/// The nearest car that will be ahead, `shift_m` to the left of `way`, after this turn.
const piloting::Obstacle* leader_on(const piloting::Way& way, double shift_m, const Runner& self,
                                    std::span<const Rival> rivals);

}  // namespace wreckon::ai::racing
