#pragma once

#include <vector>

#include "ai/drivers/fight/planner.hpp"
#include "support/arenas.hpp"

// What all training matches have in common.
namespace wreckon::tune {

/// Mostly stock, but often with any weapons that fit, so that no loadout is strange to a network.
test::Duellist random_car(const content::Catalogue& catalogue, Dice& dice);

/// A softmax over the moves that were played out.
std::vector<double> shares_by_worth(const ai::fight::FightPlan& plan, double temperature);

/// What the dice gave `team` in a turn, beyond their chances, in kills. It averages nothing, so
/// taking it out of a result leaves less noise and the same mean.
double luck_of(const game::Match& match, const sim::Outcome& outcome, TeamId team);

}  // namespace wreckon::tune
