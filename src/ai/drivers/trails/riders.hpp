#pragma once

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai::trails {

/// The simple fighter's move. Like its move in the arena, this is a yardstick.
sim::Move scored_ride(const Situation& seen);

/// The move that leaves the car the most ground that it can reach before any enemy.
sim::Move territorial_ride(const Situation& seen, std::vector<sim::Move>& plan);

/// `wish`, unless that leads into a trap or gives up much ground.
sim::Move safe_ride(const Situation& seen, sim::Move wish);

}  // namespace wreckon::ai::trails
