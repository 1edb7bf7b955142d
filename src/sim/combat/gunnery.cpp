#include "wreckon/sim/gunnery.hpp"

namespace wreckon::sim {

double cornering(const Vehicle& vehicle, const Motion& motion, Move move) {
  const double speed = length(motion.velocity);
  const double asked = move.steer * vehicle.full_steer_curvature(speed) * speed;
  const double turn_rate = std::max(std::abs(asked), std::abs(motion.spin));
  return std::min(1.0, turn_rate * speed / vehicle.grip);
}

double hit_chance(const content::Catalogue& catalogue, const SeenCar& shooter,
                  const MountedWeapon& gun, CarId target, const Aim& aim) {
  const content::HitFormula& formula = catalogue.formulas.hit;
  const content::Weapon& weapon = catalogue.weapons[gun.weapon];
  if (aim.range_m > weapon.range_m) return 0;
  const int streak =
      gun.last_target == target ? std::min(gun.streak, formula.most_sustained_shots) : 0;
  const auto fitness = [&](double health) { return 1 - formula.lost_when_ruined * (1 - health); };

  const double range = 1 - formula.lost_at_full_range * aim.range_m / weapon.range_m;
  const double crossing = 1 / (1 + square(aim.crossing_speed / formula.halving_crossing_speed));
  const double size =
      1 - formula.lost_on_a_point_target * (1 - aim.presented_m / formula.full_size_m);
  const double steadiness = 1 - formula.lost_at_full_cornering * aim.cornering;
  const double skill =
      1 - formula.lost_without_gunnery * (1 - catalogue.drivers[shooter.driver].gunnery);
  const double health = fitness(shooter.health.driver) * fitness(gun.health);
  const double sustained = 1 + formula.gained_per_sustained_shot * streak;
  return std::min(formula.best_chance, weapon.accuracy * range * crossing * size * steadiness *
                                           skill * health * sustained);
}

}  // namespace wreckon::sim
