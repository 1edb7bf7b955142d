#include "teamwork.hpp"

#include "fighter.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai::fight {

/// From 0 to 1: how well `car` is placed to attack `target`.
static double pressure(const sim::SeenCar& car, const sim::SeenCar& target) {
  constexpr double halving_range_m = 35;
  const Vec2 offset = target.position() - car.position();
  return fading(length(offset), halving_range_m) *
         square((1 + dot(direction(car.motion.pose.heading), unit(offset))) / 2);
}

Neighbours neighbours_of(const Situation& seen, Allegiance allegiance, double range_m) {
  std::vector<const sim::SeenCar*> cars = seen.view.cars_in(around(seen.self.position(), range_m));
  std::erase_if(cars, [&](const sim::SeenCar* car) {
    return (car->team == seen.self.team) != (allegiance == Allegiance::team_mates) ||
           car->id == seen.self.id || !car->active() || car->dormant;
  });
  Neighbours nearest(std::min(cars.size(), most_neighbours));
  const auto nearness = [&](const sim::SeenCar* car) {
    return std::pair(length_squared(car->position() - seen.self.position()), car->id);
  };
  std::ranges::partial_sort_copy(cars, nearest, {}, nearness, nearness);
  return nearest;
}

double effort_m(const content::Catalogue& catalogue, const sim::SeenCar& car,
                const sim::SeenCar& target) {
  constexpr double turning_round_m = 20;
  constexpr double whole_car_m = 30;
  const Vec2 offset = target.position() - car.position();
  return length(offset) +
         turning_round_m * (1 - dot(direction(car.motion.pose.heading), unit(offset))) / 2 +
         whole_car_m * sim::condition(catalogue, target);
}

Team::Team(const Situation& seen) : seen_(seen) {
  const content::Driver& driver = seen.driver;
  if (driver.tactics == content::Tactics::simple ||
      driver.weights.focus + driver.weights.cover == 0)
    return;
  mates_ = neighbours_of(seen, Allegiance::team_mates, range_m);
}

Team::Prey Team::prey_of(const sim::SeenCar& enemy) const {
  constexpr double close_call_m = 3;
  if (mates_.empty()) return {};
  const auto effort_for = [&](const sim::SeenCar* car) {
    return effort_m(seen_.setting.catalogue, enemy, *car);
  };
  const sim::SeenCar* easiest = std::ranges::min(mates_, {}, effort_for);
  const double saved_m = effort_for(&seen_.self) - effort_for(easiest);
  return {easiest, (1 + saved_m / (std::abs(saved_m) + close_call_m)) / 2};
}

double Team::attackers_of(const sim::SeenCar& enemy) const {
  double attackers = 0;
  for (const sim::SeenCar* mate : mates_) attackers += pressure(*mate, enemy);
  return attackers;
}

double Team::pull_m(const sim::SeenCar& enemy) const {
  constexpr double for_a_shared_attack_m = 15;
  constexpr double for_a_rescue_m = 10;
  constexpr double for_a_threat_to_itself_m = 18;
  if (mates_.empty()) return 0;
  // It does not pay to turn away from one enemy to join an attack on another.
  const double shared_attack = attackers_of(enemy) * pressure(seen_.self, enemy);
  double rescue = 0;
  for (const sim::SeenCar* mate : mates_)
    rescue += pressure(enemy, *mate) * (1 - sim::condition(seen_.setting.catalogue, *mate));
  const content::FightWeights& weights = seen_.driver.weights;
  return weights.focus * for_a_shared_attack_m * shared_attack +
         weights.cover * for_a_rescue_m * rescue +
         for_a_threat_to_itself_m * (1 - prey_of(enemy).chance);
}

double Team::worth_of_a_shot_at(const sim::SeenCar& enemy) const {
  constexpr double for_each_attacker = 0.2;
  return 1 + seen_.driver.weights.focus * for_each_attacker * attackers_of(enemy);
}

}  // namespace wreckon::ai::fight
