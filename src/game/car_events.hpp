#pragma once

#include <optional>
#include <string>

#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/world.hpp"

// What the rules do to a car at the end of a turn, each with the event that tells of it.
namespace wreckon::game {

void retire_car(sim::Car& car, std::string reason, sim::Outcome& outcome);

/// Stands the car at `pose`, with no drive there.
void move_car(sim::Car& car, const Pose& pose, std::optional<std::string> reason,
              sim::Outcome& outcome);

}  // namespace wreckon::game
