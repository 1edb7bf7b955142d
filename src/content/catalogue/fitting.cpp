#include "wreckon/content/fitting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "wreckon/content/json.hpp"

namespace wreckon::content {
namespace {

const Chassis& chassis_of(const Catalogue& catalogue, const Loadout& loadout) {
  return catalogue.chassis[loadout.chassis ? catalogue.chassis_named(*loadout.chassis)
                                           : catalogue.default_chassis];
}

const std::vector<Mounting>& weapons_of(const Chassis& chassis, const Loadout& loadout) {
  return loadout.weapons ? *loadout.weapons : chassis.stock_weapons;
}

}  // namespace

Loadout completed(const Catalogue& catalogue, Loadout loadout) {
  const Chassis& chassis = chassis_of(catalogue, loadout);
  if (!loadout.chassis) loadout.chassis = chassis.name;
  if (!loadout.tyres) loadout.tyres = chassis.stock_tyres;
  if (!loadout.weapons) loadout.weapons = chassis.stock_weapons;
  return loadout;
}

double price_of(const Catalogue& catalogue, const Loadout& loadout) {
  const Chassis& chassis = chassis_of(catalogue, loadout);
  const Index tyres = catalogue.tyres_named(loadout.tyres.value_or(chassis.stock_tyres));
  // In hundredths, so that the sum does not depend on the order of the weapons.
  const auto hundredths = [](double price) { return std::round(100 * price); };
  double sum = hundredths(chassis.price) + hundredths(catalogue.tyres[tyres].price);
  for (const Mounting& mounting : weapons_of(chassis, loadout)) {
    sum += hundredths(catalogue.weapons[catalogue.weapon_named(mounting.weapon)].price);
  }
  return sum / 100;
}

double default_budget(const Catalogue& catalogue) {
  double dearest = 0;
  for (const Chassis& chassis : catalogue.chassis) {
    dearest = std::max(dearest, price_of(catalogue, {.chassis = chassis.name}));
  }
  return dearest;
}

std::optional<std::string> objection_to_mount(const Weapon& weapon, Mount mount) {
  if (std::ranges::count(weapon.mounts, mount) > 0) return std::nullopt;
  std::vector<std::string> allowed;
  allowed.reserve(weapon.mounts.size());
  for (const Mount each : weapon.mounts) allowed.push_back(in_quotes(name_of(each)));
  return fmt::format("the mount of {} must be {}", in_quotes(weapon.name),
                     fmt::join(allowed, " or "));
}

std::optional<std::string> objection_to_build(const Catalogue& catalogue, const Loadout& loadout) {
  const Chassis& chassis = chassis_of(catalogue, loadout);
  const std::vector<Mounting>& weapons = weapons_of(chassis, loadout);
  if (std::ssize(weapons) > most_weapons) {
    return fmt::format("a car carries at most {} weapons", most_weapons);
  }
  double load_kg = 0;
  for (const Mounting& mounting : weapons) {
    const Weapon& weapon = catalogue.weapons[catalogue.weapon_named(mounting.weapon)];
    if (auto objection = objection_to_mount(weapon, mounting.mount)) return objection;
    load_kg += weapon.mass_kg;
  }
  if (load_kg <= chassis.payload_kg) return std::nullopt;
  return fmt::format("the weapons weigh {} kg, and chassis {} carries at most {} kg", load_kg,
                     in_quotes(chassis.name), chassis.payload_kg);
}

std::optional<std::string> objection_to_count(const Chassis& chassis,
                                              std::span<const Mounting> weapons) {
  for (const Mounting& mounting : weapons) {
    const int mounts = chassis.mounts[mounting.mount];
    const auto wanted = std::ranges::count(weapons, mounting.mount, &Mounting::mount);
    if (wanted <= mounts) continue;
    return fmt::format("the chassis has {} {} mount{}, and the weapons take {}", mounts,
                       name_of(mounting.mount), mounts == 1 ? "" : "s", wanted);
  }
  return std::nullopt;
}

std::optional<std::string> objection_to_price(const Catalogue& catalogue, const Loadout& loadout,
                                              double budget) {
  const double price = price_of(catalogue, loadout);
  if (price <= budget) return std::nullopt;
  return fmt::format("the car costs {}, and the budget is {}", price, budget);
}

std::optional<std::string> objection_to_choice(const Catalogue& catalogue, const Loadout& loadout,
                                               double budget) {
  if (auto objection = objection_to_build(catalogue, loadout)) return objection;
  const Chassis& chassis = chassis_of(catalogue, loadout);
  if (auto objection = objection_to_count(chassis, weapons_of(chassis, loadout))) return objection;
  return objection_to_price(catalogue, loadout, budget);
}

}  // namespace wreckon::content
