#include "blame.hpp"

namespace wreckon::test::gauntlet {
namespace {

const std::vector<ai::Explanation>& decisions_in(const PlayedTurn& turn) {
  if (!turn.decisions) game::Match(turn.before).advance(turn.inputs, &turn.decisions.emplace());
  return *turn.decisions;
}

/// Every other car repeats its orders, and then brakes too.
bool braking_spares(std::span<const PlayedTurn> turns, CarId car) {
  constexpr std::size_t longest_stop_turns = 40;
  game::Match match = turns.front().before;
  for (std::size_t i = 0; i < longest_stop_turns && match.phase() == game::Phase::running; ++i) {
    if (i >= turns.size() && match.world().find(car)->speed() < 1) break;
    game::Inputs inputs;
    if (i < turns.size()) {
      inputs.orders = turns[i].inputs.orders;
      for (const ai::Explanation& said : decisions_in(turns[i])) {
        inputs.orders.push_back({.car = said.car, .move = said.orders.move});
      }
    }
    for (const sim::Car& each : match.world().cars) {
      const bool rolls = dot(each.motion.velocity, direction(each.motion.pose.heading)) > 0.2;
      if (each.id == car || i >= turns.size())
        inputs.orders.push_back({.car = each.id, .move = sim::Move{0, rolls ? -1.0 : 0}});
    }
    const auto is_a_crash = [&](const sim::Event& event) {
      return event.type == sim::EventType::impact && *event.speed > hard_crash_speed &&
             (event.car == car || event.other == car);
    };
    if (std::ranges::any_of(match.advance(inputs).events, is_a_crash)) return false;
  }
  return true;
}

bool held_its_course(const PlayedTurn& turn, const sim::Event& crash, const sim::Car& car) {
  constexpr double leeway_m = 1;
  const sim::Outcome outcome = game::Match(turn.before).advance(turn.inputs);
  const sim::Track* track = outcome.track_of(car.id);
  const auto slice = static_cast<std::size_t>(crash.t / sim::slice_s);
  if (track == nullptr || slice == 0) return true;
  return distance(track->poses[slice - 1].position,
                  car.position() + car.motion.velocity * (slice * sim::slice_s)) < leeway_m;
}

}  // namespace

bool could_have_braked(std::span<const PlayedTurn> turns, const sim::Event& crash, CarId car) {
  const sim::World& world = turns.back().before.world();
  const std::optional<CarId> other_id = crash.car == car ? crash.other : crash.car;
  const sim::Car* other = other_id ? world.find(*other_id) : nullptr;
  bool in_a_fight = false;
  bool driven = false;
  for (const ai::Explanation& said : decisions_in(turns.back())) {
    driven |= said.car == car;
    if (other == nullptr || !other->drivable() || (said.car != car && said.car != other->id))
      continue;
    if (said.decision == "ram" || said.decision == "lean") return false;
    in_a_fight |= (said.decision == "gun run" || said.decision == "close in") &&
                  other->team != world.find(car)->team;
  }
  if (!driven) return false;
  if (in_a_fight)
    return held_its_course(turns.back(), crash, *other) && braking_spares(turns.last(1), car);
  for (std::size_t back = 1; back <= turns.size(); ++back) {
    // A ram that was begun earlier is still the driver's choice, even at a car since wrecked.
    const auto rams = [&](const ai::Explanation& said) {
      return said.car == car && said.decision == "ram";
    };
    if (other != nullptr && std::ranges::any_of(decisions_in(turns[turns.size() - back]), rams))
      break;
    if (braking_spares(turns.last(back), car)) return true;
  }
  return false;
}

}  // namespace wreckon::test::gauntlet
