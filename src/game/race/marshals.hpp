#pragma once

#include "match_context.hpp"
#include "wreckon/ai/racer.hpp"

// Keeping the road clear.
namespace wreckon::game::race {

/// How long a car has stayed about where it is.
struct Standstill {
  Vec2 at;
  int turns = 0;
  bool shunting = false;     ///< it has reversed in that time
  int holding_up_turns = 0;  ///< for which a runner has waited for it, with nothing ahead of it
};
BOOST_DESCRIBE_STRUCT(Standstill, (), (at, turns, shunting, holding_up_turns))

void note_standstill(const sim::Car& car, Standstill& standstill);

/// Tells each competitor that has come to a stop which links it leaves no room on.
void find_blockers(const MatchContext& context, std::span<const Standstill> standstills,
                   std::span<ai::Competitor> field);

/// Cars stay where they stop, unless they bring the race to a halt: a wreck that has kept a runner
/// waiting for some turns is towed off the road, and so is a car that blocks it and does not move.
/// After a stage's finish, each car is taken aside once it has stopped.
void clear_blockages(const MatchContext& context, std::span<Standstill> standstills,
                     std::span<ai::Competitor> field, sim::Outcome& outcome);

}  // namespace wreckon::game::race
