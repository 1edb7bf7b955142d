#pragma once

#include "director.hpp"
#include "match_context.hpp"
#include "population.hpp"

namespace wreckon::game {

/// Travellers cross open country, among traders' convoys and the pirates who hunt them.
struct Wilderness {
  wild::Population population;
  wild::Director director;
  std::vector<CarId> arrivals;  ///< at the destination, first first
  std::optional<Vec2> destination;

  static std::optional<std::string> objection_to(const nav::Atlas& atlas);
  static std::optional<std::string> objection_to_change(const nav::Atlas& atlas,
                                                        const Setup& setup);
  static Setup complete(const nav::Atlas& atlas, Setup setup);
  static Wilderness open(const MatchContext& context);

  sim::Move drive(const ai::Situation& seen, ai::Navigator& navigator);
  void settle(const MatchContext& context, sim::Outcome& outcome);
  void adopt(const MatchContext& context);

  Standing standing(CarId car) const;
  Progress progress() const;
  std::optional<Result> verdict(const MatchContext& context, bool out_of_turns) const;
};
BOOST_DESCRIBE_STRUCT(Wilderness, (), (population, director, arrivals, destination))

}  // namespace wreckon::game
