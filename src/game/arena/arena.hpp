#pragma once

#include "stations.hpp"
#include "survival.hpp"
#include "wreckon/ai/arena_driver.hpp"

namespace wreckon::game {

/// The last car or team standing wins.
struct Arena {
  Survival survival;
  std::vector<ai::ArenaMemory> memories;  ///< for each car
  StationVisits visits;
  double urgency = 0;  ///< from 0 to 1, for the drivers who would not win at the turn limit
  std::optional<TeamId> leading_team;

  static std::optional<std::string> objection_to(const nav::Atlas& atlas);
  static Setup complete(const nav::Atlas& atlas, Setup setup);
  static Arena open(const MatchContext& context);

  sim::Move drive(const ai::Situation& seen, ai::Navigator& navigator);
  void settle(const MatchContext& context, sim::Outcome& outcome);
  void adopt(const MatchContext& context);

  Standing standing(CarId car) const;
  Progress progress() const;
  std::optional<Result> verdict(const MatchContext& context, bool out_of_turns) const;
};
BOOST_DESCRIBE_STRUCT(Arena, (), (survival, memories, visits, urgency, leading_team))

}  // namespace wreckon::game
