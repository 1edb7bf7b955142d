#pragma once

#include "population.hpp"

// A gang far from every traveller and every enemy is dormant: it moves along the road graph, and
// the simulation ignores it. Only the cars decide that, never who is watching.
namespace wreckon::game::wild {

/// Moves the dormant gangs through the turn as they planned, and adds their tracks.
void move_dormant_gangs(const MatchContext& context, Population& population, sim::Outcome& outcome);
/// Wakes the gangs that someone could see by the end of the next turn, and lets the others sleep.
void update_dormancy(const MatchContext& context, Population& population, sim::Outcome& outcome);
/// Brings a gang back onto free ground.
void wake(const MatchContext& context, const Band& band);

/// Once gangs have planned: wakes those that would move into something, or past another car.
void wake_the_obstructed(const MatchContext& context, Population& population);

}  // namespace wreckon::game::wild
