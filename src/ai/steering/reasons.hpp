#pragma once

#include <string>

#include "solver.hpp"

namespace wreckon::ai::steering {

/// What set a plan's speed, such as "slows to 6 m/s for the bend 40 m ahead, on ice".
std::string reason_for_speed(const Situation& seen, const Intent& intent, const Plan& plan);

}  // namespace wreckon::ai::steering
