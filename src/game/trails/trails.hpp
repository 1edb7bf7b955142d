#pragma once

#include "arena/survival.hpp"
#include "stations.hpp"

namespace wreckon::game {

/// A light-cycle duel: cars cannot stop, each leaves a wall behind it, and a touch puts a car out.
struct Trails {
  Survival survival;
  std::vector<std::vector<sim::Move>> plans;  ///< for each car
  StationVisits visits;

  static std::optional<std::string> objection_to(const nav::Atlas& atlas);
  static Setup complete(const nav::Atlas& atlas, Setup setup);
  static Trails open(const MatchContext& context);

  sim::Move drive(const ai::Situation& seen, ai::Navigator& navigator);
  void settle(const MatchContext& context, sim::Outcome& outcome);
  void adopt(const MatchContext& context);

  Standing standing(CarId car) const;
  Progress progress() const;
  std::optional<Result> verdict(const MatchContext& context, bool out_of_turns) const;
};
BOOST_DESCRIBE_STRUCT(Trails, (), (survival, plans, visits))

}  // namespace wreckon::game
