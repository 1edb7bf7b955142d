#include "wreckon/sim/gunnery.hpp"

namespace wreckon::sim {
namespace to_hit {

constexpr double best_chance = 0.95;
constexpr double lost_at_full_range = 0.8;
constexpr double halving_crossing_speed = 14;
constexpr double full_size_m = 4.5;
constexpr double lost_on_a_point_target = 0.3;
constexpr double lost_at_full_cornering = 0.35;
constexpr double lost_without_gunnery = 0.4;
constexpr double lost_when_all_but_destroyed = 0.5;
constexpr double gained_per_sustained_shot = 0.1;
constexpr int most_sustained_shots = 3;

constexpr double fitness(double health) { return 1 - lost_when_all_but_destroyed * (1 - health); }

}  // namespace to_hit

double cornering(const Vehicle& vehicle, const Motion& motion, Move move) {
  const double speed = length(motion.velocity);
  const double asked = move.steer * vehicle.full_steer_curvature(speed) * speed;
  const double turn_rate = std::max(std::abs(asked), std::abs(motion.spin));
  return std::min(1.0, turn_rate * speed / vehicle.grip);
}

double hit_chance(const content::Catalogue& catalogue, const SeenCar& shooter,
                  const MountedWeapon& gun, CarId target, const Aim& aim) {
  using namespace to_hit;
  const content::Weapon& weapon = catalogue.weapons[gun.weapon];
  if (aim.range_m > weapon.range_m) return 0;
  const int streak = gun.last_target == target ? std::min(gun.streak, most_sustained_shots) : 0;

  const double range = 1 - lost_at_full_range * aim.range_m / weapon.range_m;
  const double crossing = 1 / (1 + square(aim.crossing_speed / halving_crossing_speed));
  const double size = 1 - lost_on_a_point_target * (1 - aim.presented_m / full_size_m);
  const double steadiness = 1 - lost_at_full_cornering * aim.cornering;
  const double skill = 1 - lost_without_gunnery * (1 - catalogue.drivers[shooter.driver].gunnery);
  const double health = fitness(shooter.health.driver) * fitness(gun.health);
  const double sustained = 1 + gained_per_sustained_shot * streak;
  return std::min(best_chance, weapon.accuracy * range * crossing * size * steadiness * skill *
                                   health * sustained);
}

}  // namespace wreckon::sim
