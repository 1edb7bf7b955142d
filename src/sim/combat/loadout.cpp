#include "wreckon/content/fitting.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/sim/weapons.hpp"

namespace wreckon::sim {

Car build_car(const content::Catalogue& catalogue, const content::Loadout& loadout) {
  const content::Loadout whole = content::completed(catalogue, loadout);
  Car car{.chassis = catalogue.chassis_named(*whole.chassis),
          .tyres = catalogue.tyres_named(*whole.tyres),
          .driver = catalogue.default_driver};
  if (const auto objection = content::objection_to_build(catalogue, whole)) {
    throw Refusal("bad_loadout", *objection);
  }
  car.armour = catalogue.chassis[car.chassis].armour;
  for (const content::Mounting& mounting : *whole.weapons) {
    const content::Index weapon = catalogue.weapon_named(mounting.weapon);
    car.weapons.push_back(
        {.weapon = weapon, .mount = mounting.mount, .ammo = catalogue.weapons[weapon].ammo});
  }
  return car;
}

}  // namespace wreckon::sim
