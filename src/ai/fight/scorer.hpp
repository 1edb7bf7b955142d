#pragma once

#include <fmt/core.h>

#include "surroundings.hpp"

// The simple fighter, in the arena and in trails. It is the yardstick that the planning drivers
// are measured against, so change nothing here to make them look better.
namespace wreckon::ai::fight {

inline constexpr double points_for_no_trap = 100;
inline constexpr double points_for_keeping_clear = 50;
inline constexpr double most_points_for_closeness = 20;

struct Marks {
  bool no_trap = false;
  bool keeps_clear = false;  ///< of space that the enemy can also enter
  double distance_m = 0;     ///< from the enemy, afterwards
};

inline double points_of(const Marks& marks) {
  constexpr double half_points_m = 40;
  return (marks.no_trap ? points_for_no_trap : 0) +
         (marks.keeps_clear ? points_for_keeping_clear : 0) +
         most_points_for_closeness / (1 + marks.distance_m / half_points_m);
}

/// The move with the most points. A coin settles ties.
template <class Mark>
sim::Move best_scored(const Situation& seen, std::span<const Option> options, Mark&& mark) {
  constexpr double tie_points = 1e-4;
  Dice coin = seen.dice("tie");
  sim::Move best;
  double best_points = -infinity;
  for (const Option& option : options) {
    // Marking is the dear part, so it is told the score to beat.
    const double points = points_of(mark(option, best_points)) + coin.uniform(0, tie_points);
    if (points > best_points) {
      best = option.move;
      best_points = points;
    }
  }
  seen.explain("close in", [&] {
    return fmt::format("the best of {} moves scores {:.0f} of {:.0f}", options.size(), best_points,
                       points_for_no_trap + points_for_keeping_clear + most_points_for_closeness);
  });
  return best;
}

/// The simple fighter's move in a chase.
sim::Move scored_move(const Situation& seen, const sim::Car& enemy);

}  // namespace wreckon::ai::fight
