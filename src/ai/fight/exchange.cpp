#include "exchange.hpp"

#include "arms.hpp"
#include "tune.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai::fight {

Fighter::Fighter(const content::Catalogue& catalogue, const sim::Car& car)
    : catalogue_(catalogue), car_(car) {
  for (const sim::Side side :
       {sim::Side::front, sim::Side::left, sim::Side::rear, sim::Side::right}) {
    kills_per_point_[side] = 1 / std::max(1.0, sim::points_to_wreck(catalogue, car, side));
  }
}

double Fighter::loss_in_impact(double closing_speed, sim::Side side, double other_mass_kg) const {
  return loss(sim::impact_damage(closing_speed, mass_kg(), other_mass_kg, side), side);
}

double Fighter::fire(const Posture& own, const Fighter& target, const Posture& theirs,
                     int turns) const {
  double kills = 0;
  for (const sim::MountedWeapon& gun : car_.weapons) {
    if (!sim::in_arc(own.body.facing, gun.mount, theirs.body.centre - own.body.centre) ||
        gun.reload_turns > turns || !is_usable_gun(catalogue_, gun)) {
      continue;
    }
    const sim::Aim aim =
        sim::aim_at({{own.body.centre}, own.velocity}, own.cornering, theirs.body, theirs.velocity);
    kills += sim::hit_chance(catalogue_, car_, gun, target.car_.id, aim) *
             target.loss(catalogue_.weapons[gun.weapon].damage,
                         sim::side_facing(theirs.body, own.body.centre));
  }
  return kills;
}

double Fighter::promise(const Posture& own, const Fighter& target, const Posture& theirs) const {
  const Vec2 offset = theirs.body.centre - own.body.centre;
  const double range_m = std::max(1.0, length(offset));
  const sim::Side side = sim::side_facing(theirs.body, own.body.centre);
  double kills = 0;
  for (const sim::MountedWeapon& gun : car_.weapons) {
    if (!is_usable_gun(catalogue_, gun)) continue;
    const content::Weapon& type = catalogue_.weapons[gun.weapon];
    const double bearing = dot(sim::mount_facing(own.body.facing, gun.mount), offset) / range_m;
    const double a = (1 + bearing) / 2;
    kills += std::lerp(a, a * a * a, TUNED("sharp", .5)) /
             (1 + square(range_m / type.range_m / TUNED("rng", .7))) *
             target.loss(type.damage, side) / (1 + type.reload_turns);
  }
  return kills;
}

}  // namespace wreckon::ai::fight
