#include "wreckon/sim/damage.hpp"

namespace wreckon::sim {
namespace {

double toughness_of(const content::Catalogue& catalogue, content::Index chassis) {
  return std::sqrt(catalogue.chassis[chassis].mass_kg / catalogue.formulas.damage.standard_mass_kg);
}

void wear(double& health, double loss) { health = std::max(0.0, health - loss); }

double points_inside(const content::Catalogue& catalogue, content::Index chassis,
                     const Health& health, Side side) {
  const content::DamageFormula& formula = catalogue.formulas.damage;
  const content::DamageShares& shares = formula.shares_from(side);
  return toughness_of(catalogue, chassis) *
         std::min(health.engine * formula.engine_points / shares.engine,
                  health.driver * formula.driver_points / shares.driver);
}

}  // namespace

double impact_damage(const content::Catalogue& catalogue, double closing_speed, double mass_kg,
                     double other_mass_kg, Side side) {
  const content::ImpactFormula& formula = catalogue.formulas.impact;
  const double jolt = closing_speed / (1 + mass_kg / other_mass_kg);
  const double per_jolt = std::isinf(other_mass_kg) ? formula.points_per_jolt_from_a_wall
                                                    : formula.points_per_jolt_from_a_car;
  const double points = per_jolt * std::max(0.0, jolt - formula.harmless_jolt);
  return side == Side::front ? points * formula.share_past_the_bumper : points;
}

void take_damage(const content::Catalogue& catalogue, Car& car, Side side, double points) {
  const content::DamageFormula& formula = catalogue.formulas.damage;
  const content::DamageShares& shares = formula.shares_from(side);
  const double stopped = std::min(points, car.armour[side]);
  car.armour[side] -= stopped;
  const double through = (points - stopped) / toughness_of(catalogue, car.chassis);
  wear(car.health.engine, through * shares.engine / formula.engine_points);
  wear(car.health.tyres, through * shares.tyres / formula.tyre_points);
  wear(car.health.driver, through * shares.driver / formula.driver_points);
  const double to_a_weapon = through * shares.weapons / formula.weapon_points;
  for (MountedWeapon& weapon : car.weapons) {
    if (weapon.mount == content::mount_on(side)) wear(weapon.health, to_a_weapon);
    if (weapon.mount == Mount::roof) wear(weapon.health, to_a_weapon * formula.roof_exposure);
  }
}

void puncture(const content::Catalogue& catalogue, Car& car, double points) {
  wear(car.health.tyres,
       points / (toughness_of(catalogue, car.chassis) * catalogue.formulas.damage.tyre_points));
}

void repair(const content::Catalogue& catalogue, Car& car, double share) {
  const auto top_up = [share](double& level, double full) {
    level = std::min(full, level + share * full);
  };
  const auto& whole = catalogue.chassis[car.chassis].armour.values;
  for (std::size_t side = 0; side < whole.size(); ++side) {
    top_up(car.armour.values[side], whole[side]);
  }
  for (double* part : {&car.health.engine, &car.health.tyres, &car.health.driver}) top_up(*part, 1);
  for (MountedWeapon& weapon : car.weapons) top_up(weapon.health, 1);
  if (share > 0) car.fire.reset();
}

void rearm(const content::Catalogue& catalogue, Car& car, double share, double of_full) {
  for (MountedWeapon& weapon : car.weapons) {
    const double full = std::ceil(of_full * catalogue.weapons[weapon.weapon].ammo);
    weapon.ammo = static_cast<int>(std::min(full, weapon.ammo + std::ceil(share * full)));
  }
}

double points_to_wreck(const content::Catalogue& catalogue, const SeenCar& car, Side side) {
  return car.armour[side] + points_inside(catalogue, car.chassis, car.health, side);
}

double condition(const content::Catalogue& catalogue, const SeenCar& car) {
  if (!car.drivable()) return 0;
  double left = 0;
  double when_new = 0;
  for (const Side side : {Side::front, Side::left, Side::rear, Side::right}) {
    left += points_to_wreck(catalogue, car, side);
    when_new += catalogue.chassis[car.chassis].armour[side] +
                points_inside(catalogue, car.chassis, Health{}, side);
  }
  return left / when_new;
}

}  // namespace wreckon::sim
