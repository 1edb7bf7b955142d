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

Trails Trails::open(const Table& table) {
  constexpr double slowest = 7;
  constexpr double fastest = 11;
  table.rules = {.damage = false, .min_speed = slowest, .max_speed = fastest};
  place_fighters(table);
  for (sim::Car& car : table.world.cars) {
    car.motion.velocity = direction(car.motion.pose.heading) * slowest;
  }
  return {.plans = std::vector<std::vector<sim::Move>>(table.world.cars.size())};
}

sim::Move Trails::drive(const ai::Situation& seen, ai::Navigator& /*navigator*/) {
  return ai::drive_in_trails(seen, plans[seen.self.id - 1]);
}

void Trails::settle(const Table& table, sim::Outcome& outcome) {
  sim::lay_trails(table.setting(), table.world, outcome);
  visits.settle(table, outcome);
  survival.settle(table);
}

void Trails::adopt(const Table& /*table*/) {}

Standing Trails::standing(CarId car) const { return survival.standing(car); }

Progress Trails::progress() const { return {}; }

std::optional<Result> Trails::verdict(const Table& table, bool out_of_turns) const {
  return survival.verdict(table, out_of_turns);
}

}  // namespace wreckon::game
