#pragma once

#include "results.hpp"

namespace wreckon::cli::tournament {

struct SearchPlan {
  double budget = 0;
  int candidates = 0;  ///< new loadouts in each generation
  int matches = 0;     ///< for each pair in the final
  std::uint64_t seed = 0;
};

/// Looks for the strongest loadouts. What it reports comes from a final on seeds of its own, so the
/// luck that got a loadout there does not count. Throws if no car fits the budget.
Results search(Referee& referee, const SearchPlan& plan);

}  // namespace wreckon::cli::tournament
