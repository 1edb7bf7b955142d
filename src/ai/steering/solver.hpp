#pragma once

#include <string_view>

#include "look_ahead/forecast.hpp"

// From what a driver means to do, to the steer and throttle that do it.
namespace wreckon::ai::steering {

struct Intent {
  std::string_view name;  ///< for explanations
  const ReferenceLine* line = nullptr;
  double shift_m = 0;                   ///< to the left of the line
  double swerve = 0.45;                 ///< the share of grip with which to get there
  double approach_m = 6;                ///< and the least distance over which
  double return_m = infinity;           ///< how far on it makes back for the line
  double pace = 1;                      ///< the share of the line's speeds to keep to
  double most_acceleration = infinity;  ///< negative to brake
  double most_speed = infinity;
  const Obstacle* speed_cause = nullptr;  ///< for explanations: why no more than those
  std::string_view speed_reason;          ///< or else, in words
  bool steering_first = false;            ///< the brakes get only the grip that steering leaves
  const Obstacle* behind = nullptr;       ///< something to stay behind
  double gap_m = 0;                       ///< and how far, bumper to bumper

  double reluctance_m = 0;  ///< progress that the driver would give up to avoid this
};

/// What holds a plan's speed down in its first turn.
enum class SpeedLimit { engine, intent, turning_back, leader, line, grip };

struct Plan {
  sim::Move move;
  Trajectory trajectory;  ///< its first turn is exactly what the vehicle model gives
  SpeedLimit limit = SpeedLimit::engine;
  double end_speed = 0;     ///< after the first turn
  bool in_control = true;   ///< it ends where it means to be, with the grip that the line counts on
  double skid_speed = 0;    ///< of the rear axle, sideways, after the first turn
  double excess_speed = 0;  ///< over the line's, after the first turn
  double progress_m = 0;    ///< along the line, over the whole trajectory
};

/// Fills one plan for each intent, of which there are at most `sim::flights_at_once`.
void solve(const Situation& seen, std::span<const Intent> intents, std::span<Plan> plans);

}  // namespace wreckon::ai::steering
