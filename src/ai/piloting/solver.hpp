#pragma once

#include <string_view>

#include "forecast.hpp"

// From what a driver means to do, to the steer and throttle that do it.
namespace wreckon::ai::piloting {

struct Intent {
  std::string_view name;  ///< for explanations
  const Way* way = nullptr;
  double shift_m = 0;                   ///< to the left of the way
  double swerve = 0.45;                 ///< the share of grip with which to get there
  double approach_m = 6;                ///< and the least distance over which
  double pace = 1;                      ///< the share of the way's speeds to keep to
  double most_acceleration = infinity;  ///< negative to brake
  bool steering_first = false;          ///< the brakes get only the grip that steering leaves
  const Obstacle* behind = nullptr;     ///< something to stay behind
  double gap_m = 0;                     ///< and how far, bumper to bumper

  double reluctance_m = 0;  ///< progress that the driver would give up to avoid this
};

struct Plan {
  sim::Move move;
  Trace trace;              ///< its first turn is exactly what the vehicle model gives
  double skid_speed = 0;    ///< of the rear axle, sideways, after the first turn
  double excess_speed = 0;  ///< over the way's, after the first turn
  double progress_m = 0;    ///< along the way, over the whole trace
};

/// Fills one plan for each intent, of which there are at most `sim::flights_at_once`.
void solve(const Situation& seen, std::span<const Intent> intents, std::span<Plan> plans);

}  // namespace wreckon::ai::piloting
