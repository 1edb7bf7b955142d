#pragma once

#include <span>

#include "wreckon/game/match.hpp"

namespace wreckon::test::gauntlet {

inline constexpr double hard_crash_speed = 10;

struct PlayedTurn {
  game::Match before;
  game::Inputs inputs;
  mutable std::optional<std::vector<ai::Explanation>> decisions;  ///< worked out if they are needed
};

/// Whether the driver of `car` is to blame for `crash`, in the last of `turns`. They go back to
/// when the car was last struck or moved, or its map changed. It is, if no driver chose the crash,
/// and if braking from the start of any of those turns would have spared it. An enemy in a fight
/// may go anywhere, so there only the last turn counts, and only if the enemy held its course.
bool could_have_braked(std::span<const PlayedTurn> turns, const sim::Event& crash, CarId car);

}  // namespace wreckon::test::gauntlet
