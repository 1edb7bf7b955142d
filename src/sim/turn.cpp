#include "wreckon/sim/turn.hpp"

#include "combat/steps.hpp"

namespace wreckon::sim {

Outcome play_turn(const Setting& setting, World& world, std::span<const Orders> orders,
                  std::uint64_t seed, int turn) {
  Outcome outcome;
  const HazardId first_new_hazard = world.last_hazard_id + 1;
  combat::fire_weapons(setting, world, orders, seed, turn, outcome.events);

  std::vector<Move> moves(orders.size());
  std::ranges::transform(orders, moves.begin(), &Orders::move);
  Movement movement = move_cars(setting, world, moves);
  outcome.tracks = std::move(movement.tracks);
  for (const Impact& impact : movement.impacts) {
    outcome.events.push_back(combat::impact_event(setting, world, impact));
  }
  combat::sweep_hazards(setting, world, first_new_hazard, outcome);

  if (!std::ranges::is_sorted(outcome.events, {}, &Event::t)) {
    std::ranges::stable_sort(outcome.events, {}, &Event::t);
  }
  combat::apply_damage(setting, world, movement.impacts, outcome.events);
  return outcome;
}

}  // namespace wreckon::sim
