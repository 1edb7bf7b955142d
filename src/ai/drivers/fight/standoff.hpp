#pragma once

#include "wreckon/ai/arena_driver.hpp"

namespace wreckon::ai::fight {

/// Somewhere else with room to turn, and a clear line of fire at `target`.
std::optional<Vec2> firing_position(const Situation& seen, const sim::SeenCar& target);

/// A fighter that has long stood without firing drives off to attack from somewhere else. Gives a
/// move while it does.
std::optional<sim::Move> break_standoff(const Situation& seen, const sim::SeenCar& target,
                                        ArenaMemory& memory, Navigator& navigator);

}  // namespace wreckon::ai::fight
