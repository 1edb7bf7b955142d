#pragma once

#include "match_context.hpp"

namespace wreckon::game::race {

/// Stands the cars at the map's spawns, and the rest on a staggered grid behind them or behind the
/// line. Gives about how many laps each starts from the line.
std::vector<double> form_grid(const MatchContext& context);

}  // namespace wreckon::game::race
