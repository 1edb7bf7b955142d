#include "trails.hpp"

#include "arena/starts.hpp"
#include "wreckon/ai/trails_driver.hpp"
#include "wreckon/sim/trails.hpp"

namespace wreckon::game {

std::optional<std::string> Trails::objection_to(const nav::Atlas& /*atlas*/) {
  return std::nullopt;
}

Setup Trails::complete(const nav::Atlas& atlas, Setup setup) {
  const content::Map& map = atlas.map();
  constexpr int usual_turns = 2000;
  const bool made_for_trails = map.mode == Mode::trails && map.spawns.size() > 1;
  setup.cars = setup.cars.value_or(made_for_trails ? static_cast<int>(map.spawns.size()) : 2);
  setup.turns = setup.turns.value_or(usual_turns);
  setup.armed = false;
  return setup;
}

Trails Trails::open(const MatchContext& context) {
  constexpr double slowest = 7;
  constexpr double fastest = 11;
  context.rules = {.damage = false, .min_speed = slowest, .max_speed = fastest};
  place_fighters(context);
  for (sim::Car& car : context.world.cars) {
    car.motion.velocity = direction(car.motion.pose.heading) * slowest;
  }
  return {.plans = std::vector<std::vector<sim::Move>>(context.world.cars.size())};
}

sim::Move Trails::drive(const ai::Situation& seen, ai::Navigator& /*navigator*/) {
  return ai::drive_in_trails(seen, plans[seen.self.id - 1]);
}

void Trails::settle(const MatchContext& context, sim::Outcome& outcome) {
  sim::lay_trails(context.setting(), context.world, outcome);
  visits.settle(context, outcome);
  survival.settle(context);
}

void Trails::adopt(const MatchContext& /*context*/) {}

Standing Trails::standing(CarId car) const { return survival.standing(car); }

Progress Trails::progress() const { return {}; }

std::optional<Result> Trails::verdict(const MatchContext& context, bool out_of_turns) const {
  return survival.verdict(context, out_of_turns);
}

}  // namespace wreckon::game
