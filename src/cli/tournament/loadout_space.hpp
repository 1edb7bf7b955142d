#pragma once

#include <optional>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/core/dice.hpp"

namespace wreckon::cli::tournament {

/// The loadouts that a player may choose within a budget. Those that it makes are complete, have
/// their weapons in one fixed order, and seldom have room for another.
class LoadoutSpace {
 public:
  LoadoutSpace(const content::Catalogue& catalogue, double budget)
      : catalogue_(catalogue), budget_(budget) {}

  bool allows(const content::Loadout& loadout) const;
  /// The stock car of each chassis that fits the budget.
  std::vector<content::Loadout> stock_cars() const;

  // These give nothing when the dice lead to a car that breaks a rule.
  std::optional<content::Loadout> random(Dice& dice) const;
  /// `loadout` with one thing changed.
  std::optional<content::Loadout> neighbour(content::Loadout loadout, Dice& dice) const;
  /// `loadout` with `weapon` added, and as many others taken off as that needs.
  std::optional<content::Loadout> with(content::Loadout loadout, const content::Weapon& weapon,
                                       Dice& dice) const;

 private:
  std::optional<content::Loadout> refitted(content::Loadout loadout,
                                           const std::optional<content::Mounting>& added,
                                           Dice& dice) const;
  std::optional<content::Loadout> filled(content::Loadout loadout, Dice& dice) const;

  const content::Catalogue& catalogue_;
  double budget_;
};

}  // namespace wreckon::cli::tournament
