#pragma once

#include <optional>

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai::piloting {

/// The straightest way of braking that, held until the car is at rest, touches no wall.
std::optional<sim::Move> safe_stop(const Situation& seen);

}  // namespace wreckon::ai::piloting
