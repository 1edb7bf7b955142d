#include "wreckon/sim/turn.hpp"

#include "combat/steps.hpp"

namespace wreckon::sim {

Outcome play_turn(const Setting& setting, World& world, std::span<const Orders> orders,
                  std::uint64_t seed, int turn) {
  combat::Report report;
  const ObjectId first_new_object = world.last_object_id + 1;
  combat::burn_cars(setting, world, report);
  combat::fire_weapons(setting, world, orders, seed, turn, report);

  std::vector<Move> moves(orders.size());
  std::ranges::transform(orders, moves.begin(), &Orders::move);
  Movement movement = move_cars(setting, world, moves);
  report.outcome.tracks = std::move(movement.tracks);
  for (const Impact& impact : movement.impacts) {
    combat::report_impact(setting, world, impact, report);
  }
  combat::sweep_objects(setting, world, first_new_object, report);
  combat::spread_blasts(setting, world, report);

  std::vector<Event>& events = report.outcome.events;
  if (!std::ranges::is_sorted(events, {}, &Event::t)) {
    std::ranges::stable_sort(events, {}, &Event::t);
  }
  combat::apply_blows(setting, world, report);
  combat::carry_objects(world);
  return std::move(report.outcome);
}

}  // namespace wreckon::sim
