#pragma once

#include <vector>

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai {

/// The shots and drops worth making while the car makes `move`.
std::vector<sim::Shot> choose_shots(const Situation& seen, sim::Move move);

}  // namespace wreckon::ai
