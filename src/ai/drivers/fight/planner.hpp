#pragma once

#include "network.hpp"
#include "wreckon/ai/situation.hpp"

namespace wreckon::ai::fight {

/// Plays each of its own moves against each that the enemy might make, with the vehicle model, and
/// takes the one that does best against the replies that are best for the enemy.
sim::Move planned_move(const Situation& seen, const sim::SeenCar& enemy,
                       const content::FightWeights& weights,
                       const Network& network = fitted_network);

}  // namespace wreckon::ai::fight
