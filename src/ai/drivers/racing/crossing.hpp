#pragma once

#include "circuit.hpp"

namespace wreckon::ai::racing {

/// Two crowds that meet where the circuit crosses itself would lock solid, so they take turns.
/// Gives the speed at which the car must end this turn to wait for its own, or else infinity.
double speed_before_a_crossing(const Situation& seen, const Runner& self,
                               std::span<const Competitor> field);

}  // namespace wreckon::ai::racing
