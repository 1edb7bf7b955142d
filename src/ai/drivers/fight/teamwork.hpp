#pragma once

#include <boost/container/static_vector.hpp>

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai::fight {

/// A planning driver's nearest team-mates. They exchange no word: each judges from where the others
/// are and how they point, and so they come to the same choice.
class Team {
 public:
  explicit Team(const Situation& seen);

  /// How much nearer `enemy` counts as a target, because team-mates attack it or it attacks them.
  double pull_m(const sim::SeenCar& enemy) const;
  /// What a shot at `enemy` is worth, beside the same shot by a car on its own.
  double worth_of_a_shot_at(const sim::SeenCar& enemy) const;
  /// What the driver gives up, in kills, by ending the turn at `place`.
  double cost_of_standing_at(Vec2 place, const sim::SeenCar& target) const;

 private:
  static constexpr std::size_t most_mates = 4;

  double attackers_of(const sim::SeenCar& enemy) const;

  const content::FightWeights& weights_;
  boost::container::static_vector<const sim::SeenCar*, most_mates> mates_;
};

}  // namespace wreckon::ai::fight
