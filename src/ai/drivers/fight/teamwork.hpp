#pragma once

#include <boost/container/static_vector.hpp>

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai::fight {

inline constexpr std::size_t most_neighbours = 4;
using Neighbours = boost::container::static_vector<const sim::SeenCar*, most_neighbours>;

enum class Allegiance { team_mates, enemies };

/// The nearest cars that are still in the fight, nearest first.
Neighbours neighbours_of(const Situation& seen, Allegiance allegiance, double range_m);

/// How far, in metres, `target` counts as being from `car`. One that is ahead, or nearly finished,
/// counts as nearer.
double effort_m(const content::Catalogue& catalogue, const sim::SeenCar& car,
                const sim::SeenCar& target);

/// A planning driver's nearest team-mates. They exchange no word: each judges from where the others
/// are and how they point.
class Team {
 public:
  static constexpr double range_m = 150;

  explicit Team(const Situation& seen);

  const Neighbours& mates() const { return mates_; }

  struct Prey {
    const sim::SeenCar* mate = nullptr;
    double chance = 0;
  };
  /// The team-mate that `enemy` may be attacking, in place of the driver.
  Prey prey_of(const sim::SeenCar& enemy) const;

  /// How much nearer `enemy` counts as a target, by whom it fights.
  double pull_m(const sim::SeenCar& enemy) const;
  /// What a shot at `enemy` is worth, beside the same shot by a car on its own.
  double worth_of_a_shot_at(const sim::SeenCar& enemy) const;

 private:
  double attackers_of(const sim::SeenCar& enemy) const;

  const Situation& seen_;
  Neighbours mates_;
};

}  // namespace wreckon::ai::fight
