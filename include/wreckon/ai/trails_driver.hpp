#pragma once

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai {

/// A driver with simple tactics scores a few moves. One that plans plays for the territory that it
/// can reach first, and keeps in `plan` the moves that it means to make next.
sim::Move drive_in_trails(const Situation& seen, std::vector<sim::Move>& plan);

}  // namespace wreckon::ai
