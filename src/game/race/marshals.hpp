#pragma once

#include "table.hpp"
#include "wreckon/ai/racer.hpp"

namespace wreckon::game::race {

/// Wrecks stay where they stop, unless they bring the race to a halt: one that has kept a runner
/// waiting for some turns is towed off the road.
void clear_blockages(const Table& table, std::span<const ai::Competitor> field,
                     sim::Outcome& outcome);

}  // namespace wreckon::game::race
