#pragma once

#include "wreckon/ai/arena_driver.hpp"

namespace wreckon::ai::fight {

/// The move of a fighter that has no gun left to fire, on its way to the nearest station that can
/// give it one, or waiting there.
std::optional<sim::Move> go_to_rearm(const Situation& seen, ArenaMemory& memory,
                                     Navigator& navigator);

}  // namespace wreckon::ai::fight
