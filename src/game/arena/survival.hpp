#pragma once

#include "match_context.hpp"

namespace wreckon::game {

/// The one that would win if the match ended now, if any.
std::optional<TeamId> strongest_team(const MatchContext& context);

/// Scores a match that the last team standing wins. Cars that go out in one turn share a place.
struct Survival {
  std::vector<int> places;  ///< for each car; 0 while it is still playing

  /// Places the cars that went out this turn, and the rest if the match is over.
  void settle(const MatchContext& context);
  Standing standing(CarId car) const;
  std::optional<Result> verdict(const MatchContext& context, bool out_of_turns) const;
};
BOOST_DESCRIBE_STRUCT(Survival, (), (places))

}  // namespace wreckon::game
