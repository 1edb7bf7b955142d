#pragma once

#include "risks.hpp"

// Choosing among plans by what is against each.
namespace wreckon::ai::steering {

struct Choice {
  Intent intent;
  Plan plan;
  Risks risks;
  double cost = infinity;

  /// Whether it is worth looking for something better.
  bool troubled() const;
  /// Whether it is worth giving up the race for a moment to get out of it.
  bool in_danger() const;
};

class PlanChooser {
 public:
  /// `margin_m` is the gap to keep from cars, besides room for what they might do. A driver
  /// that is `racing` is on a line that was made to be driven, and would rather scrape than stop.
  PlanChooser(LookAhead& look, const ReferenceLine& line, std::span<const Meeting> meetings,
              double margin_m, bool racing)
      : seen_(look.seen()),
        racing_(racing),
        check_(look, settle_rights_of_way(look, line, meetings, racing), margin_m, racing) {}

  /// Solves and checks the driver's first wish.
  Choice weigh(const Intent& wish) const;
  /// Replaces `best` if one of the intents is better.
  void consider(std::span<const Intent> wishes, Choice& best) const;
  /// Tries swerving and slowing on the line of `best`, harder for as long as it would still crash.
  void evade(Choice& best) const;
  /// Tries the gaps on each side of something that stands in the way of `best`.
  void pass(Choice& best) const;
  /// Null if it is a wall, or nothing.
  const Obstacle* in_the_way(const Choice& choice) const;

  /// The move of `chosen`, or a stop if that is safer. `wish` is what the driver first weighed.
  sim::Move decide(const Choice& wish, const Choice& chosen) const;

 private:
  /// The same intent, no faster than the right of way allows.
  Intent giving_way(Intent intent) const;

  const Situation& seen_;
  bool racing_;
  RiskCheck check_;
};

}  // namespace wreckon::ai::steering
