#include <fmt/format.h>

#include "state.hpp"
#include "wreckon/ai/via.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/game/preview.hpp"

// Checking and previewing what a player asks for.
namespace wreckon::game {
namespace {

// Far beyond any drive, and near enough that planning toward it is bounded.
constexpr double furthest_via_m = 100'000;

void require_legal(sim::Move move) {
  if (std::abs(move.steer) <= 1 && std::abs(move.throttle) <= 1) return;
  throw Refusal("bad_order", "steer and throttle must be from -1 to 1");
}

const sim::Car& car_with_legal_move(const Match& match, const PlayerOrders& orders) {
  if (!match.takes_orders(orders.car)) {
    throw Refusal("bad_order", fmt::format("car {} is out of play", orders.car));
  }
  if (orders.move) require_legal(*orders.move);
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

sim::View players_view(const Match& match, const CarId& car) {
  const auto seat = std::ranges::find_if(
      match.seats(), [car](const Seat& each) { return std::ranges::count(each.cars, car) > 0; });
  return sim::Sight(match.world(), match.rules())
      .from(seat != match.seats().end() ? std::span(seat->cars) : std::span(&car, 1));
}

std::vector<Preview> previews_of(const ai::Situation& seen, std::span<const sim::Move> moves) {
  const sim::Car& car = seen.own;
  std::vector<sim::ShotChance> shots =
      sim::possible_shots(seen.setting, seen.view, car, moves.front());
  std::vector<Preview> previews;
  previews.reserve(moves.size());
  for (ai::TriedMove& tried : ai::try_moves(seen, moves)) {
    if (!previews.empty())
      sim::work_out_chances(seen.setting, seen.view, car, moves[previews.size()], shots);
    previews.push_back({{car.id, car.motion.pose, tried.poses}, std::move(tried.contacts), shots});
  }
  return previews;
}

}  // namespace

void Match::check(const PlayerOrders& orders) const {
  const sim::Car& car = car_with_legal_move(*this, orders);
  if (orders.fire.empty()) return;
  sim::check_shots(state_->context(*atlas_).setting(), players_view(*this, car.id), car,
                   orders.fire);
}

Preview Match::preview(const PlayerOrders& orders) const {
  const sim::Car& car = car_with_legal_move(*this, orders);
  const sim::View view = players_view(*this, car.id);
  const ai::Situation seen =
      ai::situation_of(*atlas_, rules(), view, car, drivers_seed(seed()), turn());

  sim::Move move = orders.move.value_or(sim::Move{});
  if (!orders.move) {
    CarRecord record = state_->records[&car - world().cars.data()];
    take_route(orders, record.navigator, record.route);
    if (!record.navigator.via.empty()) move = ai::follow_via(seen, record.navigator).move;
  }

  return std::move(previews_of(seen, {&move, 1}).front());
}

std::vector<Preview> preview_moves(const Match& match, CarId id, std::span<const sim::Move> moves) {
  if (moves.empty()) return {};
  for (const sim::Move move : moves.subspan(1)) require_legal(move);
  const PlayerOrders first{.car = id, .move = moves.front()};
  const sim::Car& car = car_with_legal_move(match, first);
  const sim::View view = players_view(match, id);
  return previews_of(ai::situation_of(*match.atlas(), match.rules(), view, car,
                                      drivers_seed(match.seed()), match.turn()),
                     moves);
}

}  // namespace wreckon::game
