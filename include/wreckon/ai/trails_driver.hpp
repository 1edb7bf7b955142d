#pragma once

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai {

/// A driver with simple tactics scores a few moves. One that plans plays for the territory that it
/// can reach first.
sim::Move drive_in_trails(const Situation& seen);

}  // namespace wreckon::ai
