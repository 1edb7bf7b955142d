#pragma once

#include "wreckon/ai/navigator.hpp"

// Noticing that a car is stuck, and driving it out.
namespace wreckon::ai::navigation {

/// Forgets what no longer holds, if the driver has been away or now wants to be elsewhere.
void forget_stale_plans(const Situation& seen, Navigator& navigator, Vec2 destination);

/// Whether the car needs a manoeuvre to get to `aim`, which is a little way along its path.
bool is_stuck(const Situation& seen, ProgressMark& headway, const Target& aim);

/// Whether the car is so far to one side of its path that steering for the path will not do.
bool is_lost(const Situation& seen, const Target& rejoin);

bool has_arrived(const Situation& seen, const Target& target);

/// A turn of the navigator's manoeuvre. It gives no move, and ends the manoeuvre, once ordinary
/// driving can take over.
std::optional<sim::Move> continue_manoeuvre(const Situation& seen, Navigator& navigator);

/// Counts a failure to find a way, and gives up after too many.
void note_failure(const Situation& seen, Navigator& navigator);

}  // namespace wreckon::ai::navigation
