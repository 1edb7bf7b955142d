#include "wreckon/sim/turn.hpp"

#include "placement.hpp"
#include "state.hpp"
#include "tally.hpp"
#include "wreckon/ai/gunner.hpp"

// One turn of a match, from orders to verdict.
namespace wreckon::game {
namespace {

/// Fills in what the car's player, if it has one, has left to the AI.
sim::Orders ai_orders(State& state, const ai::Situation& seen, ai::Navigator& navigator,
                      const PlayerOrders* given) {
  const auto drive = [&](auto& mode) { return mode.drive(seen, navigator); };
  const sim::Move move =
      navigator.via.empty() ? std::visit(drive, state.mode) : ai::follow_via(seen, navigator);
  if (given != nullptr) return {move, given->fire};
  return {move, seen.self.active() ? ai::choose_shots(seen, move) : std::vector<sim::Shot>{}};
}

std::vector<sim::Orders> gather_orders(const nav::Atlas& atlas, State& state,
                                       std::span<const PlayerOrders> from_players,
                                       std::vector<ai::Explanation>* explanations) {
  const std::vector<sim::Car>& cars = state.world.cars;
  std::vector<const PlayerOrders*> given(cars.size());
  for (const PlayerOrders& orders : from_players) {
    const sim::Car* car = state.world.find(orders.car);
    if (car != nullptr && car->active()) given[car - cars.data()] = &orders;
  }

  const sim::Sight sight(state.world, state.rules);
  std::vector<sim::Orders> orders(cars.size());
  for (std::size_t i = 0; i < cars.size(); ++i) {
    const sim::Car& car = cars[i];
    if (!car.drivable() || car.dormant) continue;
    ai::Navigator& navigator = state.records[i].navigator;
    if (given[i] != nullptr && given[i]->move) {
      navigator = {};
      orders[i] = {*given[i]->move, given[i]->fire};
      continue;
    }
    // A client may repeat its via points each turn without losing the route to them.
    if (given[i] != nullptr && !given[i]->via.empty() && given[i]->via != navigator.via) {
      navigator = {.via = given[i]->via};
    }

    const sim::View own_view = sight.fogged() ? sight.from({&car.id, 1}) : sim::View{};
    ai::Explanation* explanation =
        explanations != nullptr ? &explanations->emplace_back(ai::Explanation{car.id}) : nullptr;
    const ai::Situation seen =
        ai::situation_of(atlas, state.rules, sight.fogged() ? own_view : sight.everything(), car,
                         drivers_seed(state.seed), state.turn, explanation);
    orders[i] = ai_orders(state, seen, navigator, given[i]);
    if (explanation != nullptr) explanation->orders = orders[i];
  }
  return orders;
}

void retire_lost_cars(State& state, sim::Outcome& outcome) {
  for (std::size_t i = 0; i < state.records.size(); ++i) {
    sim::Car& car = state.world.cars[i];
    ai::Navigator& navigator = state.records[i].navigator;
    if (!navigator.gave_up) continue;
    // A player who asked for somewhere unreachable loses the route, not the car.
    if (car.active() && navigator.via.empty()) {
      car.status = sim::Status::retired;
      outcome.events.push_back({.type = sim::EventType::retire,
                                .t = 1,
                                .car = car.id,
                                .at = car.position(),
                                .reason = "no_route"});
    }
    navigator = {};
  }
}

void free_covered_cars(const Table& table, sim::Outcome& outcome) {
  for (sim::Car& car : table.world.cars) {
    if (car.dormant || has_ground(table, car, car.motion.pose)) continue;
    const auto pose = free_pose_near(table, car, car.motion.pose);
    if (pose) {
      outcome.events.push_back({.type = sim::EventType::moved,
                                .t = 1,
                                .car = car.id,
                                .at = car.position(),
                                .to = pose->position});
      // Its track now ends somewhere that it is not.
      std::erase_if(outcome.tracks, [&](const sim::Track& track) { return track.car == car.id; });
    } else if (car.drivable()) {
      car.status = sim::Status::retired;
      outcome.events.push_back({.type = sim::EventType::retire,
                                .t = 1,
                                .car = car.id,
                                .at = car.position(),
                                .reason = "no_room"});
    }
    car.motion = {.pose = pose.value_or(car.motion.pose)};
  }
}

void adopt_map(const nav::Atlas& atlas, State& state, sim::Outcome& outcome) {
  const Table table = state.table(atlas);
  free_covered_cars(table, outcome);
  for (CarRecord& record : state.records)
    record.navigator = {.via = std::move(record.navigator.via)};
  std::visit([&](auto& mode) { mode.adopt(table); }, state.mode);
  state.sync_records();
}

}  // namespace

sim::Outcome Match::advance(const Inputs& inputs, std::vector<ai::Explanation>* explanations) {
  State& state = *state_;
  if (state.phase != Phase::running) throw std::logic_error("the match is not running");
  state.sync_records();
  const Table table = state.table(*atlas_);

  const auto orders = gather_orders(*atlas_, state, inputs.orders, explanations);
  sim::Outcome outcome =
      sim::play_turn(table.setting(), state.world, orders, state.seed, state.turn);
  retire_lost_cars(state, outcome);
  std::visit(
      [&](auto& mode) {
        mode.settle(table, outcome);
        state.result = mode.verdict(table, state.turn >= state.setup.turns);
      },
      state.mode);
  state.sync_records();

  if (inputs.new_atlas && !objection_to(inputs.new_atlas->map())) {
    atlas_ = inputs.new_atlas;
    adopt_map(*atlas_, state, outcome);
  }

  std::ranges::stable_sort(outcome.events, {}, &sim::Event::t);
  count_events(outcome.events, state.records);
  if (state.result) state.phase = Phase::finished;
  ++state.turn;
  return outcome;
}

}  // namespace wreckon::game
