#pragma once

#include <functional>
#include <optional>

#include "scene.hpp"

namespace wreckon::test {

/// A walled rectangle of random size with random cover, and sometimes a patrol path. No spawns.
nav::AtlasPtr random_arena(std::uint64_t seed);
/// A walled square of any ground, strewn with rocks of all sizes that may touch or overlap.
nav::AtlasPtr rocky_arena(std::uint64_t seed);
/// A grid of random size with random blocks, the same from both starts, for trails.
nav::AtlasPtr random_grid(std::uint64_t seed);

/// The map of `atlas`, with one more driver in `catalogue`. A match on it cannot be saved.
nav::AtlasPtr with_driver(const nav::AtlasPtr& atlas, content::Catalogue catalogue,
                          const content::Driver& driver);

/// With a driver called "loner": an ace that has no care for its team.
nav::AtlasPtr with_loner(const nav::AtlasPtr& atlas);

/// Gives a car's move in place of its driver, or leaves the turn to the driver.
using Bot = std::function<std::optional<sim::Move>(const ai::Situation&)>;

struct Duellist {
  std::string driver = "ace";
  std::string chassis = "reference";
  Bot bot;
  bool armed = true;                                      ///< a duel is armed if either car is
  std::optional<std::vector<content::Mounting>> weapons;  ///< absent: stock
};

struct DuelResult {
  std::optional<int> winner;  ///< 0 or 1, by last car standing
  bool reached_limit = false;
  int turns = 0;
  double lead =
      0;  ///< of the first side over the second, in the condition of their cars at the end
};

using Watcher = std::function<void(const game::Match&, const sim::Outcome&)>;

struct DuelSize {
  int cars_a_side = 1;
  std::optional<int> turns;  ///< absent: the mode's own limit
};

/// `first` drives the cars of odd id.
DuelResult play_duel(const nav::AtlasPtr& atlas, game::Mode mode, const Duellist& first,
                     const Duellist& second, std::uint64_t seed, const Watcher& watch = {},
                     DuelSize size = {});

}  // namespace wreckon::test
