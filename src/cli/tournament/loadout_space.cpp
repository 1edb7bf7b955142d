#include "loadout_space.hpp"

#include <algorithm>
#include <tuple>

#include "wreckon/content/fitting.hpp"

namespace wreckon::cli::tournament {
namespace {

using content::Loadout;
using content::Mounting;

template <class Item>
const Item& any_of_these(const std::vector<Item>& items, Dice& dice) {
  return items[dice.below(items.size())];
}

Mounting random_mounting(const content::Weapon& weapon, Dice& dice) {
  // A weapon's first mount is its usual one, and most often its best.
  return {weapon.name,
          dice.chance(0.5) ? weapon.mounts.front() : any_of_these(weapon.mounts, dice)};
}

void remove_one(std::vector<Mounting>& weapons, Dice& dice) {
  if (weapons.empty()) return;
  weapons.erase(weapons.begin() + static_cast<std::ptrdiff_t>(dice.below(weapons.size())));
}

}  // namespace

bool LoadoutSpace::allows(const Loadout& loadout) const {
  return !content::objection_to_choice(catalogue_, loadout, budget_);
}

std::vector<Loadout> LoadoutSpace::stock_cars() const {
  std::vector<Loadout> cars;
  for (const content::Chassis& chassis : catalogue_.chassis) {
    Loadout stock = content::completed(catalogue_, {.chassis = chassis.name});
    if (allows(stock)) cars.push_back(std::move(stock));
  }
  return cars;
}

std::optional<Loadout> LoadoutSpace::random(Dice& dice) const {
  Loadout bare{.chassis = any_of_these(catalogue_.chassis, dice).name};
  if (dice.chance(0.3)) bare.tyres = any_of_these(catalogue_.tyres, dice).name;
  bare.weapons.emplace();
  return filled(content::completed(catalogue_, bare), dice);
}

std::optional<Loadout> LoadoutSpace::neighbour(Loadout loadout, Dice& dice) const {
  const double change = dice.uniform();
  if (change < 0.1) {
    loadout.tyres = any_of_these(catalogue_.tyres, dice).name;
  } else if (change < 0.3) {
    loadout.chassis = any_of_these(catalogue_.chassis, dice).name;
  } else if (!catalogue_.weapons.empty()) {
    remove_one(*loadout.weapons, dice);
    return with(std::move(loadout), any_of_these(catalogue_.weapons, dice), dice);
  }
  return refitted(std::move(loadout), std::nullopt, dice);
}

std::optional<Loadout> LoadoutSpace::with(Loadout loadout, const content::Weapon& weapon,
                                          Dice& dice) const {
  return refitted(std::move(loadout), random_mounting(weapon, dice), dice);
}

/// Other weapons make room for what has changed.
std::optional<Loadout> LoadoutSpace::refitted(Loadout loadout, const std::optional<Mounting>& added,
                                              Dice& dice) const {
  std::vector<Mounting>& weapons = *loadout.weapons;
  while (true) {
    if (added) weapons.push_back(*added);
    if (allows(loadout)) return filled(std::move(loadout), dice);
    if (added) weapons.pop_back();
    if (weapons.empty()) return std::nullopt;
    remove_one(weapons, dice);
  }
}

std::optional<Loadout> LoadoutSpace::filled(Loadout loadout, Dice& dice) const {
  constexpr int tries = 40;
  if (!allows(loadout)) return std::nullopt;
  std::vector<Mounting>& weapons = *loadout.weapons;
  for (int i = 0; i < tries && !catalogue_.weapons.empty(); ++i) {
    weapons.push_back(random_mounting(any_of_these(catalogue_.weapons, dice), dice));
    if (!allows(loadout)) weapons.pop_back();
  }
  std::ranges::sort(weapons, {},
                    [](const Mounting& each) { return std::tie(each.mount, each.weapon); });
  return loadout;
}

}  // namespace wreckon::cli::tournament
