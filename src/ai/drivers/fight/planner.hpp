#pragma once

#include "duel.hpp"

namespace wreckon::ai::fight {

/// Plays each of its own moves against each that the enemy might make, with the vehicle model, and
/// takes the one that does best against the replies that are best for the enemy.
sim::Move planned_move(const Situation& seen, const sim::SeenCar& enemy, Stance stance,
                       double urgency = 0);

}  // namespace wreckon::ai::fight
