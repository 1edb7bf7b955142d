#include "teamwork.hpp"

#include "fighter.hpp"

namespace wreckon::ai::fight {

/// From 0 to 1: how well `car` is placed to attack `target`.
static double pressure(const sim::SeenCar& car, const sim::SeenCar& target) {
  constexpr double halving_range_m = 35;
  const Vec2 offset = target.position() - car.position();
  return fading(length(offset), halving_range_m) *
         square((1 + dot(direction(car.motion.pose.heading), unit(offset))) / 2);
}

Team::Team(const Situation& seen) : weights_(seen.driver.weights) {
  constexpr double reach_m = 150;
  if (seen.driver.tactics == content::Tactics::simple) return;
  std::vector<const sim::SeenCar*> cars = seen.view.cars_in(around(seen.self.position(), reach_m));
  std::erase_if(cars, [&](const sim::SeenCar* car) {
    return car->team != seen.self.team || car->id == seen.self.id || !car->active() || car->dormant;
  });
  mates_.resize(std::min(cars.size(), most_mates));
  const auto nearness = [&](const sim::SeenCar* car) {
    return std::pair(length_squared(car->position() - seen.self.position()), car->id);
  };
  std::ranges::partial_sort_copy(cars, mates_, {}, nearness, nearness);
}

double Team::attackers_of(const sim::SeenCar& enemy) const {
  double attackers = 0;
  for (const sim::SeenCar* mate : mates_) attackers += pressure(*mate, enemy);
  return attackers;
}

double Team::pull_m(const sim::SeenCar& enemy) const {
  constexpr double for_each_attacker_m = 20;
  constexpr double for_a_threat_m = 10;
  double threat = 0;
  for (const sim::SeenCar* mate : mates_) threat = std::max(threat, pressure(enemy, *mate));
  return weights_.focus * for_each_attacker_m * attackers_of(enemy) +
         weights_.cover * for_a_threat_m * threat;
}

double Team::worth_of_a_shot_at(const sim::SeenCar& enemy) const {
  constexpr double for_each_attacker = 0.3;
  return 1 + weights_.focus * for_each_attacker * attackers_of(enemy);
}

double Team::cost_of_standing_at(Vec2 place, const sim::SeenCar& target) const {
  constexpr double near_m = 20;
  constexpr double each_metre_further = 0.002;
  constexpr double blocking_a_shot = 0.1;
  constexpr double crowding_a_mate = 0.05;
  constexpr double blocking_m = 2.5;
  constexpr double crowded_m = 7;
  double apart = 0;
  double in_the_way = 0;
  double crowding = 0;
  for (const sim::SeenCar* mate : mates_) {
    const Vec2 there = mate->position() + mate->motion.velocity;
    const Vec2 aim = target.position() + target.motion.velocity;
    apart += std::max(0.0, distance(there, place) - near_m) / mates_.size();
    in_the_way +=
        pressure(*mate, target) * (fading(distance(Segment{there, aim}, place), blocking_m) +
                                   fading(distance(Segment{place, aim}, there), blocking_m));
    crowding += fading(distance(there, place), crowded_m);
  }
  return weights_.cover *
         (each_metre_further * apart + blocking_a_shot * in_the_way + crowding_a_mate * crowding);
}

}  // namespace wreckon::ai::fight
