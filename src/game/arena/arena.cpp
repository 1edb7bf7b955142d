#include "arena.hpp"

#include "starts.hpp"

namespace wreckon::game {

std::optional<std::string> Arena::objection_to(const nav::Atlas& /*atlas*/) { return std::nullopt; }

Setup Arena::complete(const nav::Atlas& atlas, Setup setup) {
  const content::Map& map = atlas.map();
  constexpr int usual_cars = 8;
  constexpr int usual_turns = 300;
  if (!setup.cars) {
    const int offered = map.spawns.size() > 1 ? static_cast<int>(map.spawns.size()) : usual_cars;
    setup.cars = std::max(offered, setup.players * setup.cars_per_player);
  }
  setup.turns = setup.turns.value_or(usual_turns);
  return setup;
}

Arena Arena::open(const MatchContext& context) {
  place_fighters(context);
  return {.memories = std::vector<ai::ArenaMemory>(context.world.cars.size())};
}

sim::Move Arena::drive(const ai::Situation& seen, ai::Navigator& navigator) {
  return ai::drive_in_arena(seen, memories[seen.self.id - 1], navigator,
                            leading_team == seen.self.team ? 0 : urgency);
}

void Arena::settle(const MatchContext& context, sim::Outcome& outcome) {
  // Drivers bide their time for a quarter of the match, or a minute, and lose patience in as long.
  constexpr double longest_patience_turns = 60;
  visits.settle(context, outcome);
  survival.settle(context);
  const double patience_turns = std::min(*context.setup.turns / 4.0, longest_patience_turns);
  urgency = std::clamp(context.turn / patience_turns - 1, 0.0, 1.0);
  if (urgency > 0) leading_team = strongest_team(context);
}

void Arena::adopt(const MatchContext& /*context*/) {
  std::ranges::fill(memories, ai::ArenaMemory{});
}

Standing Arena::standing(CarId car) const { return survival.standing(car); }

Progress Arena::progress() const { return {}; }

std::optional<Result> Arena::verdict(const MatchContext& context, bool out_of_turns) const {
  return survival.verdict(context, out_of_turns);
}

}  // namespace wreckon::game
