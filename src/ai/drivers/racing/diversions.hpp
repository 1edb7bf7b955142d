#pragma once

#include "wreckon/ai/racer.hpp"

// What takes a racing driver off its line, or makes it stop on it.
namespace wreckon::ai::racing {

/// The move of a driver that has missed a checkpoint, whose way is blocked, or that is at its pit
/// stop. One with no way left gives up.
std::optional<sim::Move> divert(const Situation& seen, Competitor& own, Navigator& navigator);

/// The most speed from which the car can stop at its pit, and short of where the map blocks its
/// way.
double speed_before_a_stop(const Situation& seen, const Competitor& own);

}  // namespace wreckon::ai::racing
