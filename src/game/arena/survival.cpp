#include "survival.hpp"

#include <map>

#include "wreckon/sim/damage.hpp"

namespace wreckon::game {
namespace survival {

/// A match that began with one team is practice, and goes on while any car does.
static bool is_decided(std::span<const sim::Car> cars) {
  const auto first = std::ranges::find_if(cars, &sim::Car::active);
  if (first == cars.end()) return true;
  const auto is_rival = [&](const sim::Car& car) { return car.team != first->team; };
  const auto still_fights = [&](const sim::Car& car) { return car.active() && is_rival(car); };
  return std::ranges::none_of(cars, still_fights) && std::ranges::any_of(cars, is_rival);
}

/// The condition of each team's surviving cars, added up.
static std::map<TeamId, double> strengths(const MatchContext& context) {
  std::map<TeamId, double> strength;
  for (const sim::Car& car : context.world.cars) {
    if (car.active()) strength[car.team] += sim::condition(context.catalogue(), car);
  }
  return strength;
}

/// Places the cars that are newly out, and the rest too if the match `is_over`.
static void give_places(const MatchContext& context, bool is_over, std::vector<int>& places) {
  const std::span<const sim::Car> cars = context.world.cars;
  places.resize(cars.size());
  const auto playing = static_cast<int>(std::ranges::count_if(cars, &sim::Car::active));
  for (std::size_t i = 0; i < cars.size(); ++i) {
    if (!cars[i].active() && places[i] == 0) places[i] = playing + 1;
  }
  if (!is_over) return;

  const auto strength = strengths(context);
  std::vector<double> ranked;
  for (const sim::Car& car : cars) {
    if (car.active()) ranked.push_back(strength.at(car.team));
  }
  std::ranges::sort(ranked);
  for (std::size_t i = 0; i < cars.size(); ++i) {
    if (!cars[i].active()) continue;
    const auto stronger = std::ranges::upper_bound(ranked, strength.at(cars[i].team));
    places[i] = 1 + static_cast<int>(ranked.end() - stronger);
  }
}

}  // namespace survival

std::optional<TeamId> strongest_team(const MatchContext& context) {
  const auto strength = survival::strengths(context);
  if (strength.empty()) return std::nullopt;
  const auto of_team = &std::pair<const TeamId, double>::second;
  const auto best = std::ranges::max_element(strength, {}, of_team);
  if (std::ranges::count(strength, best->second, of_team) > 1) return std::nullopt;
  return best->first;
}

void Survival::settle(const MatchContext& context) {
  const bool is_over =
      context.turn >= context.setup.turns || survival::is_decided(context.world.cars);
  survival::give_places(context, is_over, places);
}

Standing Survival::standing(CarId car) const {
  if (car > places.size() || places[car - 1] == 0) return {};
  return {.place = places[car - 1]};
}

std::optional<Result> Survival::verdict(const MatchContext& context, bool out_of_turns) const {
  const bool decided = survival::is_decided(context.world.cars);
  if (!decided && !out_of_turns) return std::nullopt;
  const auto winner = strongest_team(context);
  Result result{.reason = !decided ? "turn_limit" : winner ? "last_standing" : "draw"};
  for (const sim::Car& car : context.world.cars) {
    if (car.team == winner) result.winners.push_back(car.id);
    result.places.push_back(car.id);
  }
  // A match that is ended from outside has not had its last turn settled.
  std::vector<int> last_places = places;
  survival::give_places(context, true, last_places);
  std::ranges::stable_sort(result.places, {}, [&](CarId car) { return last_places[car - 1]; });
  return result;
}

}  // namespace wreckon::game
