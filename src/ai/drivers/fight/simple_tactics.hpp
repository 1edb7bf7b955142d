#pragma once

#include <span>

#include "wreckon/ai/contact.hpp"

// The simple fighter, in the arena and in trails. It is the yardstick that the planning drivers
// are measured against, so change nothing here to make them look better.
namespace wreckon::ai::fight {

struct Marks {
  sim::Move move;
  bool no_trap = false;
  std::optional<Contact> obstacle;  ///< for explanations: what the trap is
  bool keeps_clear = false;         ///< of space that the enemy can also enter
  double distance_m = 0;            ///< from the enemy, afterwards
};

/// Scores 100 for no trap, 50 for keeping clear and up to 20 for closeness. A coin settles ties.
/// Gives a position in `moves`.
std::size_t best_scored(const Situation& seen, std::span<const Marks> moves);

/// The simple fighter's move in a chase.
sim::Move scored_move(const Situation& seen, const sim::SeenCar& enemy);

}  // namespace wreckon::ai::fight
