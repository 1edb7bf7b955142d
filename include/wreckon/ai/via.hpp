#pragma once

#include "wreckon/ai/navigator.hpp"

namespace wreckon::ai {

struct ViaTurn {
  sim::Move move;
  int dropped = 0;  ///< points before the last that it gave up in this turn
};

/// Drives through `navigator.via`, which is not empty, and stops at the last point. That one stays
/// in the list, and `navigator.via_end` says when this move ends the drive.
ViaTurn follow_via(const Situation& seen, Navigator& navigator);

}  // namespace wreckon::ai
