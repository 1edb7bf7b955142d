#pragma once

#include "wreckon/ai/navigator.hpp"

// Finding the route for a manoeuvre, within a budget for each turn.
namespace wreckon::ai::navigation {

/// Settles where the manoeuvre will end. It has no route yet.
Manoeuvre manoeuvre_toward(const Situation& seen, const Target& wish);

/// Spends this turn's budget on the manoeuvre's route. The first search is a quick one, so that the
/// car can set off on a partial route; each later one goes deeper, and is spliced onto that. False
/// if a search with a full budget found no way.
/// If only other drivers' cars or dropped objects bar the way, it waits, unless it `may_push`.
bool plan_manoeuvre(const Situation& seen, Manoeuvre& manoeuvre, bool may_push);

/// The place to rejoin a path moves as the car does. Changes to the latest, if that is a gain.
void reconsider(const Situation& seen, Manoeuvre& manoeuvre, const Target& wish);

}  // namespace wreckon::ai::navigation
