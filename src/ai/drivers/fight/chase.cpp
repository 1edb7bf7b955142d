#include "wreckon/ai/chase.hpp"

#include "arms.hpp"
#include "planner.hpp"
#include "simple_tactics.hpp"
#include "teamwork.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai {

const sim::SeenCar* nearest_enemy(const Situation& seen) {
  const sim::SeenCar* nearest = nullptr;
  double nearest_m2 = infinity;
  for (const sim::SeenCar* car : seen.view.cars) {
    const double apart_m2 = length_squared(car->position() - seen.self.position());
    if (apart_m2 < nearest_m2 && seen.is_enemy(*car)) {
      nearest = car;
      nearest_m2 = apart_m2;
    }
  }
  return nearest;
}

const sim::SeenCar* choose_target(const Situation& seen) {
  constexpr double least_range_m = 90;
  const Vec2 here = seen.self.position();
  const double range_m = std::max(least_range_m, fight::longest_range_m(seen));

  const fight::Team team(seen);
  const sim::SeenCar* target = nullptr;
  double least_effort_m = infinity;
  for (const sim::SeenCar* car : seen.view.cars_in(around(here, range_m))) {
    if (length_squared(car->position() - here) > square(range_m)) continue;
    if (!seen.is_enemy(*car) || car->dormant) continue;
    const double effort_m =
        fight::effort_m(seen.setting.catalogue, seen.self, *car) - team.pull_m(*car);
    if (effort_m < least_effort_m && seen.setting.terrain.clear_between(here, car->position())) {
      target = car;
      least_effort_m = effort_m;
    }
  }
  return target;
}

bool worth_ramming(const Situation& seen, const sim::SeenCar& enemy) {
  if (!seen.is_enemy(enemy)) return false;
  constexpr double usual_closing_speed = 16;
  // A ram gives up good shots, so a car with guns asks more of it than a fair trade.
  constexpr double least_gain_with_guns = 1.1;
  constexpr double least_gain_without = 0.4;
  const content::Catalogue& catalogue = seen.setting.catalogue;
  const auto loss = [&](const sim::SeenCar& car, sim::Side side, const sim::SeenCar& other) {
    const double points =
        sim::impact_damage(catalogue, usual_closing_speed, catalogue.chassis[car.chassis].mass_kg,
                           catalogue.chassis[other.chassis].mass_kg, side);
    return std::min(1.0, points / std::max(1.0, sim::points_to_wreck(catalogue, car, side)));
  };
  const sim::Side side = sim::side_facing(sim::body_of(catalogue, enemy), seen.self.position());
  const double least_gain =
      fight::longest_range_m(seen) > 0 ? least_gain_with_guns : least_gain_without;
  return loss(enemy, side, seen.self) > least_gain * loss(seen.self, sim::Side::front, enemy);
}

/// The driver's own weights, as its aggression and the clock shift them.
static content::FightWeights weights_in_a_fight(const Situation& seen, double urgency) {
  constexpr double neutral_aggression = 0.8;
  constexpr double caution_lost_to_aggression = 0.3;
  constexpr double caution_left_when_urgent = 0.3;
  constexpr double closeness_when_urgent = 5;
  content::FightWeights weights = seen.driver.weights;
  weights.caution *= 1 - caution_lost_to_aggression * (seen.driver.aggression - neutral_aggression);
  weights.caution *= std::lerp(1, caution_left_when_urgent, urgency);
  weights.closeness = std::max(weights.closeness, closeness_when_urgent * urgency);
  return weights;
}

sim::Move fend_off(const Situation& seen, const sim::SeenCar& enemy) {
  const bool has_guns = fight::longest_range_m(seen) > 0;
  if (seen.driver.tactics == content::Tactics::simple || !has_guns) return attack(seen, enemy);
  content::FightWeights weights = weights_in_a_fight(seen, 0);
  weights.ramming = 0;
  return fight::plan_fight(seen, enemy, weights, fight::breadth_of(seen.driver)).move;
}

sim::Move attack(const Situation& seen, const sim::SeenCar& enemy, double urgency) {
  if (seen.driver.tactics == content::Tactics::simple) return fight::scored_move(seen, enemy);
  return fight::plan_fight(seen, enemy, weights_in_a_fight(seen, urgency),
                           fight::breadth_of(seen.driver))
      .move;
}

}  // namespace wreckon::ai
