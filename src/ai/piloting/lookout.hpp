#pragma once

#include "threats.hpp"

// Choosing among plans by what threatens each.
namespace wreckon::ai::piloting {

struct Choice {
  Intent intent;
  Plan plan;
  Threats threats;
  double cost = infinity;

  /// Whether it is worth looking for something better.
  bool troubled() const;
  /// Whether it is worth giving up the race for a moment to get out of it.
  bool in_danger() const;
  bool ends_in_a_wall() const { return (threats.crash || threats.trap) && in_the_way() == nullptr; }
  /// Null if it is a wall, or nothing.
  const Obstacle* in_the_way() const { return threats.worst().value_or(Threat{}).obstacle; }
};

class Lookout {
 public:
  Lookout(const Situation& seen, const Surroundings& around) : seen_(seen), around_(around) {}

  /// Solves and checks the driver's first wish.
  Choice weigh(const Intent& wish) const;
  /// Replaces `best` if one of the intents is better.
  void consider(std::span<const Intent> intents, Choice& best) const;
  /// Tries swerving and slowing on the way of `best`, harder for as long as it would still crash.
  void evade(Choice& best) const;

  /// Tells anyone who is asking what the driver saw, and why it left the plan that `feared` met.
  void explain(const Choice& chosen, const std::optional<Threat>& feared) const;

 private:
  const Situation& seen_;
  Surroundings around_;
};

}  // namespace wreckon::ai::piloting
