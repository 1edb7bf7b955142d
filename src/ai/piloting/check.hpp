#pragma once

#include "solver.hpp"

// The two-second check: what a plan would run into, and which of several is best.
namespace wreckon::ai::piloting {

struct Threat {
  const Obstacle* obstacle = nullptr;  ///< null for a wall
  double t = 0;
  double closing_speed = 0;
};

/// A plan, and what is against it, worst first.
struct Choice {
  Intent intent;
  Plan plan;
  std::optional<Threat> crash;  ///< the first solid thing that it hits within two seconds
  std::optional<Threat> trap;   ///< what it can no longer miss after that
  std::optional<Threat> rival;  ///< the car into whose possible space it goes furthest
  double contested = 0;         ///< and how far, in metre-seconds, summed over all cars
  std::optional<Threat> hazard;
  double cost = 0;

  /// Whether it is worth looking for something better.
  bool troubled() const;
  /// Whether it is worth giving up the race for a moment to get out of it.
  bool in_danger() const;
  /// The worst of them.
  std::optional<Threat> threat() const {
    return crash ? crash : trap ? trap : rival ? rival : hazard;
  }
};

/// What a driver has to keep clear of in one turn.
class Lookout {
 public:
  /// Keeps `margin_m` from other cars, besides room for what they might do.
  Lookout(const Situation& seen, std::span<const Obstacle> obstacles, double margin_m);

  /// Solves and checks the intents, and gives the best.
  Choice best_of(std::span<const Intent> intents) const;
  /// Replaces `best` if one of the intents is better.
  void consider(std::span<const Intent> intents, Choice& best) const;
  /// Tries swerving and slowing on the way of `best`, harder for as long as it would still crash.
  void evade(Choice& best) const;

  /// Tells anyone who is asking what the driver saw, and why it left the plan that `feared` met.
  void explain(const Choice& chosen, const std::optional<Threat>& feared) const;

 private:
  Choice check(const Intent& intent, const Plan& plan) const;
  void check_against(const Obstacle& obstacle, Choice& choice) const;
  double tailgating_m(const Obstacle& obstacle, const Choice& choice) const;
  std::optional<Threat> first_wall(const Trace& trace, std::size_t from, std::size_t to) const;
  std::optional<Threat> dead_end(const Intent& intent, const Plan& plan) const;
  double cost_of(const Choice& choice) const;

  const Situation& seen_;
  std::span<const Obstacle> obstacles_;
  double margin_m_;
  Box body_;
};

}  // namespace wreckon::ai::piloting
