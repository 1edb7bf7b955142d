#include "wreckon/ai/chase.hpp"

#include "arms.hpp"
#include "exchange.hpp"
#include "planner.hpp"
#include "simple_tactics.hpp"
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
  constexpr double close_m = 90;
  constexpr double turning_round_m = 20;
  constexpr double whole_car_m = 30;
  const content::Catalogue& catalogue = seen.setting.catalogue;
  const Vec2 here = seen.self.position();
  const Vec2 facing = direction(seen.self.motion.pose.heading);
  const double range_m = std::max(close_m, fight::longest_range_m(seen));

  const sim::SeenCar* target = nullptr;
  double least_effort_m = infinity;
  for (const sim::SeenCar* car : seen.view.cars_in(around(here, range_m))) {
    const Vec2 offset = car->position() - here;
    if (length_squared(offset) > square(std::min(range_m, least_effort_m))) continue;
    if (!seen.is_enemy(*car) || car->dormant) continue;
    // One that is ahead, or nearly finished, counts as nearer.
    const double effort_m = length(offset) + turning_round_m * (1 - dot(facing, unit(offset))) / 2 +
                            whole_car_m * sim::condition(catalogue, *car);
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
  const fight::Fighter us(seen, seen.self);
  const fight::Fighter them(seen, enemy);
  const sim::Side side = sim::side_facing(sim::body_of(catalogue, enemy), seen.self.position());
  const double least_gain =
      fight::longest_range_m(seen) > 0 ? least_gain_with_guns : least_gain_without;
  return them.loss_in_impact(usual_closing_speed, side, us.mass_kg()) >
         least_gain * us.loss_in_impact(usual_closing_speed, sim::Side::front, them.mass_kg());
}

sim::Move ram(const Situation& seen, const sim::SeenCar& enemy) {
  return fight::planned_move(seen, enemy, fight::Stance::ram);
}

sim::Move gun_run(const Situation& seen, const sim::SeenCar& enemy) {
  return fight::planned_move(seen, enemy, fight::Stance::gun_run);
}

sim::Move fend_off(const Situation& seen, const sim::SeenCar& enemy) {
  const bool has_guns = fight::longest_range_m(seen) > 0;
  if (seen.driver.tactics == content::Tactics::simple || !has_guns) return attack(seen, enemy);
  return gun_run(seen, enemy);
}

sim::Move attack(const Situation& seen, const sim::SeenCar& enemy, double urgency) {
  if (seen.driver.tactics == content::Tactics::simple) return fight::scored_move(seen, enemy);
  return fight::planned_move(
      seen, enemy, worth_ramming(seen, enemy) ? fight::Stance::ram : fight::Stance::gun_run,
      urgency);
}

}  // namespace wreckon::ai
