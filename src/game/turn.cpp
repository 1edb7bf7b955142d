#include "wreckon/sim/turn.hpp"

#include "car_events.hpp"
#include "placement.hpp"
#include "state.hpp"
#include "tally.hpp"
#include "wreckon/ai/gunner.hpp"
#include "wreckon/ai/via.hpp"
#include "wreckon/core/by_id.hpp"

// One turn of a match, from orders to verdict.
namespace wreckon::game {
namespace {

struct GatheredOrders {
  std::vector<sim::Orders> orders;  ///< one for each car
  /// The index of each car that followed a route, and how many points it dropped.
  std::vector<std::pair<std::size_t, int>> on_routes;
};

std::vector<sim::Event> accept_resignations(State& state, std::span<const PlayerOrders> orders) {
  std::vector<sim::Event> events;
  for (const PlayerOrders& order : orders) {
    sim::Car* car = order.resign ? state.world.find(order.car) : nullptr;
    if (car == nullptr || std::ranges::count(state.resigned, car->id) > 0) continue;
    state.resigned.push_back(car->id);
    if (!car->active()) continue;
    car->status = sim::Status::retired;
    events.push_back({.type = sim::EventType::retire,
                      .car = car->id,
                      .at = car->position(),
                      .reason = "resigned"});
  }
  return events;
}

/// One for each car, or none at all.
std::vector<std::optional<ai::Goal>> goals_of_drivers(const nav::Atlas& atlas, State& state,
                                                      std::span<const PlayerOrders* const> given) {
  std::vector<std::optional<ai::Goal>> goals;
  std::visit(
      [&]<class M>(M& mode) {
        if constexpr (GivesGoals<M>) {
          const std::vector<sim::Car>& cars = state.world.cars;
          std::vector<CarId> driven;
          for (std::size_t i = 0; i < cars.size(); ++i) {
            const bool is_steered =
                (given[i] != nullptr && given[i]->move) || !state.records[i].navigator.via.empty();
            if (cars[i].active() && !is_steered) driven.push_back(cars[i].id);
          }
          if (driven.empty()) return;
          const auto chosen = mode.goals_for(state.context(atlas), driven);
          goals.resize(cars.size());
          for (std::size_t i = 0; i < driven.size(); ++i)
            goals[state.world.find(driven[i]) - cars.data()] = chosen[i];
        }
      },
      state.mode);
  return goals;
}

GatheredOrders gather_orders(const nav::Atlas& atlas, State& state,
                             std::span<const PlayerOrders> from_players,
                             std::vector<ai::Explanation>* explanations) {
  const std::vector<sim::Car>& cars = state.world.cars;
  std::vector<const PlayerOrders*> given(cars.size());
  for (const PlayerOrders& orders : from_players) {
    const sim::Car* car = state.world.find(orders.car);
    if (car != nullptr && car->active()) given[car - cars.data()] = &orders;
  }

  for (std::size_t i = 0; i < cars.size(); ++i) {
    if (given[i] != nullptr && !cars[i].dormant)
      take_route(*given[i], state.records[i].navigator, state.records[i].route);
  }
  const auto goals = goals_of_drivers(atlas, state, given);

  std::optional<sim::Sight> sight;  // not needed if players drive every car
  GatheredOrders gathered{.orders = std::vector<sim::Orders>(cars.size())};
  for (std::size_t i = 0; i < cars.size(); ++i) {
    const sim::Car& car = cars[i];
    if (!car.drivable() || car.dormant) continue;
    CarRecord& record = state.records[i];
    sim::Orders& orders = gathered.orders[i];
    if (given[i] != nullptr) {
      orders = {given[i]->move.value_or(sim::Move{}), given[i]->fire};
      if (given[i]->move) continue;
    }

    if (!sight) sight.emplace(state.world, state.rules);
    const sim::View own_view = sight->fogged() ? sight->from({&car.id, 1}) : sim::View{};
    ai::Explanation* explanation =
        explanations != nullptr ? &explanations->emplace_back(ai::Explanation{car.id}) : nullptr;
    ai::Situation seen =
        ai::situation_of(atlas, state.rules, sight->fogged() ? own_view : sight->everything(), car,
                         drivers_seed(state.seed), state.turn, explanation);
    seen.shots_seen = record.shots_seen;
    if (i < goals.size() && goals[i]) {
      orders.move = ai::pursue(seen, *goals[i], record.navigator);
    } else if (record.navigator.via.empty()) {
      orders.move =
          std::visit([&](auto& mode) { return mode.drive(seen, record.navigator); }, state.mode);
    } else {
      const ai::ViaTurn turn = ai::follow_via(seen, record.navigator);
      orders.move = turn.move;
      gathered.on_routes.emplace_back(i, turn.dropped);
    }
    if (given[i] == nullptr && car.active()) orders.fire = ai::choose_shots(seen, orders.move);
    if (explanation != nullptr) explanation->orders = orders;
  }
  return gathered;
}

/// A driver sees a shot at its car, unless the fog hides the gun.
void show_shots_to_targets(const MatchContext& context, std::span<CarRecord> records,
                           std::span<const sim::Event> events) {
  for (const sim::Event& event : events) {
    if (event.type != sim::EventType::shot ||
        distance(*event.at, *event.to) > context.rules.sight_m.value_or(infinity))
      continue;
    ai::remember(context.catalogue(), event, context.turn,
                 find_by_id(records, *event.other, &CarRecord::car)->shots_seen);
  }
}

void retire_lost_cars(State& state, sim::Outcome& outcome) {
  for (std::size_t i = 0; i < state.records.size(); ++i) {
    sim::Car& car = state.world.cars[i];
    ai::Navigator& navigator = state.records[i].navigator;
    // A player who asked for somewhere unreachable loses the point, not the car.
    if (!navigator.gave_up || !navigator.via.empty()) continue;
    if (car.active()) retire_car(car, "no_route", outcome);
    navigator = {};
  }
}

/// A car that has been put somewhere else has no use for its route.
void forget_routes_of_respawned(State& state, const sim::Outcome& outcome) {
  for (const sim::Event& event : outcome.events) {
    if (event.type != sim::EventType::spawn || event.reason != "respawn" || event.t < 1) continue;
    CarRecord& record = *find_by_id(state.records, *event.car, &CarRecord::car);
    record = {.car = record.car, .tally = std::move(record.tally)};
  }
}

void free_covered_cars(const MatchContext& context, sim::Outcome& outcome) {
  for (sim::Car& car : context.world.cars) {
    if (car.dormant || has_ground(context, car, car.motion.pose)) continue;
    if (const auto pose = free_pose_near(context, car, car.motion.pose)) {
      move_car(car, *pose, std::nullopt, outcome);
      continue;
    }
    if (car.drivable()) retire_car(car, "no_room", outcome);
    car.motion = {.pose = car.motion.pose};
  }
}

void adopt_map(const nav::Atlas& atlas, State& state, sim::Outcome& outcome) {
  const MatchContext context = state.context(atlas);
  free_covered_cars(context, outcome);
  for (CarRecord& record : state.records)
    record.navigator = {.via = std::move(record.navigator.via)};
  std::visit([&](auto& mode) { mode.adopt(context); }, state.mode);
  state.sync_records();
}

}  // namespace

sim::Outcome Match::advance(const Inputs& inputs, std::vector<ai::Explanation>* explanations) {
  State& state = *state_;
  if (state.phase != Phase::running) throw std::logic_error("the match is not running");
  state.sync_records();
  const std::vector<sim::Event> resignations = accept_resignations(state, inputs.orders);
  const MatchContext context = state.context(*atlas_);

  const auto [orders, on_routes] = gather_orders(*atlas_, state, inputs.orders, explanations);
  sim::Outcome outcome =
      sim::play_turn(context.setting(), state.world, orders, state.seed, state.turn);
  outcome.events.insert(outcome.events.begin(), resignations.begin(), resignations.end());
  show_shots_to_targets(context, state.records, outcome.events);
  for (const auto& [i, dropped] : on_routes) {
    review_route(state.world, state.world.cars[i], dropped, state.records[i].navigator,
                 state.records[i].route, outcome);
  }
  retire_lost_cars(state, outcome);
  std::visit(
      [&](auto& mode) {
        mode.settle(context, outcome);
        state.result = mode.verdict(context, state.turn >= state.setup.turns);
      },
      state.mode);
  state.sync_records();
  forget_routes_of_respawned(state, outcome);

  if (inputs.new_atlas && !objection_to(*inputs.new_atlas)) {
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
