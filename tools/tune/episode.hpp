#pragma once

#include <optional>
#include <vector>

#include "ai/drivers/fight/planner.hpp"
#include "training.hpp"
#include "wreckon/game/match.hpp"

namespace wreckon::tune {

struct Examples {
  std::vector<const Example<ai::fight::ValueNetwork>*> value;
  std::vector<const Example<ai::fight::PolicyNetwork>*> policy;
};

/// One car's duel, which it drives with the networks and keeps to learn from.
class Episode {
 public:
  explicit Episode(CarId car) : car_(car) {}

  std::optional<sim::Move> drive(const ai::Situation& seen, const Networks& networks);
  /// After each turn. `reply` is the other car's move, if that is known.
  void watch(const game::Match& match, const sim::Outcome& outcome, std::optional<sim::Move> reply);

  /// Works out what each turn turned out to be worth.
  void label(const ai::fight::ValueNetwork& network);
  /// Adds the turns that can be learnt from.
  void add_to(Examples& examples) const;

 private:
  /// The car's view of the start of a turn.
  struct Moment {
    Example<ai::fight::ValueNetwork> value;
    Example<ai::fight::PolicyNetwork> policy;
    std::optional<ai::fight::PolicyHead> their_head;  ///< absent if it made no plan
    double lead = 0;
    double luck = 0;  ///< what the dice gave it in the turn, beyond their chances
    bool explored = false;
    bool has_a_worth = false;
  };

  CarId car_;
  std::vector<Moment> moments_;
  std::optional<double> result_;  ///< absent if time ran out
};

}  // namespace wreckon::tune
