#pragma once

#include <boost/container/static_vector.hpp>

#include "policy.hpp"

namespace wreckon::ai::fight {

/// How much a driver plays out.
struct Breadth {
  static constexpr std::size_t most_replies = 16;

  std::size_t moves = 0;
  std::size_t replies = 0;
  bool checks_all = false;  ///< for obstacles; else only the moves that lead
};

Breadth breadth_of(const content::Driver& driver);

struct PlayedOut {
  std::size_t move = 0;
  double worth = 0;
  Posture posture;
};

struct FightPlan {
  sim::Move move;
  boost::container::static_vector<PlayedOut, move_count> played_out;
};

/// Plays its most promising moves against the enemy's likeliest, with the vehicle model, and takes
/// the one that can expect most.
FightPlan plan_fight(const Situation& seen, const sim::SeenCar& enemy,
                     const content::FightWeights& weights, Breadth breadth,
                     const Networks& networks = fitted_networks);

}  // namespace wreckon::ai::fight
