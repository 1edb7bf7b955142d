#include <fmt/core.h>

#include "wreckon/core/refusal.hpp"
#include "wreckon/sim/weapons.hpp"

namespace wreckon::sim {

Car build_car(const content::Catalogue& catalogue, const content::Loadout& loadout) {
  constexpr std::size_t most_weapons = 16;
  Car car;
  car.chassis =
      loadout.chassis ? catalogue.chassis_named(*loadout.chassis) : catalogue.default_chassis;
  const content::Chassis& chassis = catalogue.chassis[car.chassis];
  car.tyres = catalogue.tyres_named(loadout.tyres.value_or(chassis.stock_tyres));
  car.driver = catalogue.default_driver;
  car.armour = chassis.armour;

  const auto& mountings = loadout.weapons ? *loadout.weapons : chassis.stock_weapons;
  if (mountings.size() > most_weapons) {
    throw Refusal("bad_loadout", fmt::format("a car carries at most {} weapons", most_weapons));
  }
  double load_kg = 0;
  for (const content::Mounting& mounting : mountings) {
    const content::Index index = catalogue.weapon_named(mounting.weapon);
    const content::Weapon& weapon = catalogue.weapons[index];
    if (weapon.kind != content::WeaponKind::gun && mounting.mount != Side::rear) {
      throw Refusal("bad_loadout",
                    fmt::format(R"("{}" is dropped, so its mount must be "rear")", weapon.name));
    }
    load_kg += weapon.mass_kg;
    car.weapons.push_back({.weapon = index, .mount = mounting.mount, .ammo = weapon.ammo});
  }
  if (load_kg > chassis.payload_kg) {
    throw Refusal("bad_loadout",
                  fmt::format(R"(the weapons weigh {} kg, and chassis "{}" carries at most {} kg)",
                              load_kg, chassis.name, chassis.payload_kg));
  }
  return car;
}

}  // namespace wreckon::sim
