#pragma once

#include "scripted.hpp"
#include "wreckon/script/script.hpp"

// Calling a script's functions. Each does nothing once the match is ending, and a fault ends it.
namespace wreckon::game::scripted {

/// For `start` and `reload`.
void call_between_turns(const MatchContext& context, Scripted& mode, script::Callback callback);
void call_turn(const MatchContext& context, Scripted& mode, sim::Outcome& outcome);
/// One for each of the cars, or none at all.
std::vector<std::optional<ai::Goal>> call_goal(const MatchContext& context, Scripted& mode,
                                               std::span<const CarId> cars);

}  // namespace wreckon::game::scripted
