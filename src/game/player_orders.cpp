#include <fmt/format.h>

#include "state.hpp"
#include "wreckon/ai/via.hpp"
#include "wreckon/core/refusal.hpp"

// Checking and previewing what a player asks for.
namespace wreckon::game {
namespace {

// Far beyond any drive, and near enough that planning toward it is bounded.
constexpr double furthest_via_m = 100'000;

const sim::Car& car_with_legal_move(const Match& match, const PlayerOrders& orders) {
  if (!match.takes_orders(orders.car)) {
    throw Refusal("bad_order", fmt::format("car {} is out of play", orders.car));
  }
  if (orders.move && !(std::abs(orders.move->steer) <= 1 && std::abs(orders.move->throttle) <= 1)) {
    throw Refusal("bad_order", "steer and throttle must be from -1 to 1");
  }
  if (orders.move && !orders.via.empty()) {
    throw Refusal("bad_order", "give either a move or via points, not both");
  }
  if (orders.move && (orders.append || orders.wait)) {
    throw Refusal("bad_order", R"("append" and "wait" are for via points, and a move ends those)");
  }
  if (orders.wait && orders.via.empty() && match.via(orders.car).empty()) {
    throw Refusal("bad_order", R"("wait" needs via points, and the car has none)");
  }
  if (orders.via.size() + (orders.append ? match.via(orders.car).size() : 0) > most_via_points) {
    throw Refusal("bad_order", fmt::format("a route has at most {} via points", most_via_points));
  }
  const sim::Car& car = *match.world().find(orders.car);
  for (const Vec2 point : orders.via) {
    if (!(distance(point, car.position()) <= furthest_via_m)) {
      throw Refusal("bad_order",
                    fmt::format("a via point must be within {} m of the car", furthest_via_m));
    }
  }
  return car;
}

sim::View players_view(const State& state, const CarId& car) {
  const Seat* seat = state.seat_of(car);
  return sim::Sight(state.world, state.rules)
      .from(seat != nullptr ? std::span(seat->cars) : std::span(&car, 1));
}

}  // namespace

void Match::check(const PlayerOrders& orders) const {
  const sim::Car& car = car_with_legal_move(*this, orders);
  if (orders.fire.empty()) return;
  sim::check_shots(state_->table(*atlas_).setting(), players_view(*state_, car.id), car,
                   orders.fire);
}

Preview Match::preview(const PlayerOrders& orders) const {
  const sim::Car& car = car_with_legal_move(*this, orders);
  const sim::View view = players_view(*state_, car.id);
  const ai::Situation seen =
      ai::situation_of(*atlas_, rules(), view, car, drivers_seed(seed()), turn());

  sim::Move move = orders.move.value_or(sim::Move{});
  if (!orders.move) {
    CarRecord record = state_->records[&car - world().cars.data()];
    take_route(orders, record.navigator, record.route);
    if (!record.navigator.via.empty()) move = ai::follow_via(seen, record.navigator).move;
  }

  Preview preview{.track = {car.id, car.motion.pose},
                  .contacts = ai::contacts_of(seen, move),
                  .shots = sim::possible_shots(seen.setting, view, car, move)};
  std::ranges::transform(seen.fly(move).samples, preview.track.poses.begin(),
                         [](const sim::Sample& s) { return Pose{s.position, s.heading}; });
  return preview;
}

}  // namespace wreckon::game
