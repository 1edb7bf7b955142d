#include "wreckon/sim/damage.hpp"

namespace wreckon::sim {
namespace harm {

constexpr double harmless_jolt = 2.5;  // m/s
// A wall spreads the blow, where another car's corner digs in.
constexpr double points_per_jolt_from_a_wall = 5;
constexpr double points_per_jolt_from_a_car = 9;
constexpr double share_past_the_bumper = 0.6;

// The points that destroy each part of a car of the standard mass.
constexpr double standard_mass_kg = 1200;
constexpr double engine_points = 20;
constexpr double driver_points = 20;
constexpr double tyre_points = 40;
constexpr double weapon_points = 12;

/// How damage that gets through the armour is shared out.
struct Shares {
  double engine;
  double tyres;
  double weapons;
  double driver;
};
constexpr Shares from_front{.engine = 0.5, .tyres = 0.1, .weapons = 0.2, .driver = 0.2};
constexpr Shares from_flank{.engine = 0.15, .tyres = 0.2, .weapons = 0.15, .driver = 0.5};
constexpr Shares from_rear{.engine = 0.2, .tyres = 0.15, .weapons = 0.2, .driver = 0.45};
constexpr EnumArray<Side, Shares> shares{{from_front, from_flank, from_rear, from_flank}};

static double toughness(const content::Chassis& chassis) {
  return std::sqrt(chassis.mass_kg / standard_mass_kg);
}

static void wear(double& health, double loss) { health = std::max(0.0, health - loss); }

static double points_inside(const content::Chassis& chassis, const Health& health, Side side) {
  return toughness(chassis) * std::min(health.engine * engine_points / shares[side].engine,
                                       health.driver * driver_points / shares[side].driver);
}

}  // namespace harm

double impact_damage(double closing_speed, double mass_kg, double other_mass_kg, Side side) {
  const double jolt = closing_speed / (1 + mass_kg / other_mass_kg);
  const double per_jolt = std::isinf(other_mass_kg) ? harm::points_per_jolt_from_a_wall
                                                    : harm::points_per_jolt_from_a_car;
  const double points = per_jolt * std::max(0.0, jolt - harm::harmless_jolt);
  return side == Side::front ? points * harm::share_past_the_bumper : points;
}

void take_damage(const content::Catalogue& catalogue, Car& car, Side side, double points) {
  using namespace harm;
  const double stopped = std::min(points, car.armour[side]);
  car.armour[side] -= stopped;
  const double through = (points - stopped) / toughness(catalogue.chassis[car.chassis]);
  wear(car.health.engine, through * shares[side].engine / engine_points);
  wear(car.health.tyres, through * shares[side].tyres / tyre_points);
  wear(car.health.driver, through * shares[side].driver / driver_points);
  for (MountedWeapon& weapon : car.weapons) {
    if (weapon.mount == side) wear(weapon.health, through * shares[side].weapons / weapon_points);
  }
}

void puncture(const content::Catalogue& catalogue, Car& car, double points) {
  const double toughness = harm::toughness(catalogue.chassis[car.chassis]);
  harm::wear(car.health.tyres, points / (toughness * harm::tyre_points));
}

double points_to_wreck(const content::Catalogue& catalogue, const SeenCar& car, Side side) {
  return car.armour[side] + harm::points_inside(catalogue.chassis[car.chassis], car.health, side);
}

double condition(const content::Catalogue& catalogue, const SeenCar& car) {
  if (!car.drivable()) return 0;
  const content::Chassis& chassis = catalogue.chassis[car.chassis];
  double left = 0;
  double when_new = 0;
  for (const Side side : {Side::front, Side::left, Side::rear, Side::right}) {
    left += points_to_wreck(catalogue, car, side);
    when_new += chassis.armour[side] + harm::points_inside(chassis, Health{}, side);
  }
  return left / when_new;
}

}  // namespace wreckon::sim
