#include "loadout_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "wreckon/content/fitting.hpp"
#include "wreckon/content/json.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::game {
namespace {

using content::Loadout;
using content::LoadoutPart;

/// In an unarmed match, weapons are neither fitted nor paid for.
Loadout as_fitted(Loadout loadout, bool armed) {
  if (!armed) loadout.weapons.emplace();
  return loadout;
}

std::vector<LoadoutPart> locked_parts(const Setup& setup, const content::Entry& creators) {
  // A condition describes one car, and would mean nothing on another.
  if (creators.condition || (creators.player && !setup.locked)) {
    return {LoadoutPart::chassis, LoadoutPart::tyres, LoadoutPart::weapons};
  }
  if (setup.locked) return *setup.locked;
  std::vector<LoadoutPart> locked;
  if (creators.loadout.chassis) locked.push_back(LoadoutPart::chassis);
  if (creators.loadout.tyres) locked.push_back(LoadoutPart::tyres);
  if (creators.loadout.weapons) locked.push_back(LoadoutPart::weapons);
  return locked;
}

bool is_locked(const LoadoutRules& rules, LoadoutPart part) {
  return std::ranges::count(rules.locked, part) > 0;
}

bool same_weapons(const Loadout& a, const Loadout& b) {
  return std::ranges::is_permutation(*a.weapons, *b.weapons);
}

void require_locks_kept(const LoadoutRules& rules, const Loadout& car) {
  const Loadout& own = rules.loadout;
  const auto refuse = [](const std::string& what) {
    throw Refusal("bad_loadout", "the match's creator has locked this seat's " + what);
  };
  if (is_locked(rules, LoadoutPart::chassis) && car.chassis != own.chassis) {
    refuse("chassis to " + content::in_quotes(*own.chassis));
  }
  if (is_locked(rules, LoadoutPart::tyres) && car.tyres != own.tyres) {
    refuse("tyres to " + content::in_quotes(*own.tyres));
  }
  if (is_locked(rules, LoadoutPart::weapons) && !same_weapons(car, own)) refuse("weapons");
}

/// The dearest whose stock car fits the budget, or else the cheapest.
std::string chassis_within(const content::Catalogue& catalogue, Loadout loadout, double budget) {
  const auto shortfall = [&](const content::Chassis& chassis) {
    loadout.chassis = chassis.name;
    const double price = content::price_of(catalogue, loadout);
    return std::tuple(content::objection_to_build(catalogue, loadout).has_value(), price > budget,
                      std::abs(price - budget));
  };
  return std::ranges::min_element(catalogue.chassis, {}, shortfall)->name;
}

}  // namespace

LoadoutRules rules_of_car(const content::Catalogue& catalogue, const Setup& setup,
                          const content::Entry& creators, const content::Entry& whole) {
  LoadoutRules rules{setup.budget.value_or(catalogue.budget), locked_parts(setup, creators),
                     content::completed(catalogue, as_fitted(whole.loadout, setup.armed))};
  // Otherwise a dear locked part would leave nothing for the others.
  if (!rules.locked.empty()) {
    rules.budget = std::max(rules.budget, content::price_of(catalogue, rules.loadout));
  }
  return rules;
}

Loadout checked_choice(const content::Catalogue& catalogue, const LoadoutRules& rules,
                       const Loadout& chosen, bool armed) {
  const Loadout& own = rules.loadout;
  Loadout car = as_fitted(chosen, armed);
  if (!car.chassis) car.chassis = own.chassis;
  // Tyres and weapons that suit one chassis may not suit another, which comes with its stock ones.
  const bool same_chassis = car.chassis == own.chassis;
  if (!car.tyres && (same_chassis || is_locked(rules, LoadoutPart::tyres))) car.tyres = own.tyres;
  if (!car.weapons && (same_chassis || is_locked(rules, LoadoutPart::weapons))) {
    car.weapons = own.weapons;
  }
  car = content::completed(catalogue, car);
  require_locks_kept(rules, car);

  // The seat's own weapons need not fit the mounts of its own chassis.
  const bool same_build = same_chassis && same_weapons(car, own);
  if (same_build && car.tyres == own.tyres) return own;
  const auto objection = same_build ? content::objection_to_price(catalogue, car, rules.budget)
                                    : content::objection_to_choice(catalogue, car, rules.budget);
  if (objection) throw Refusal("bad_loadout", *objection);
  return car;
}

Loadout within_budget(const content::Catalogue& catalogue, Loadout loadout, double budget,
                      bool armed) {
  loadout = as_fitted(std::move(loadout), armed);
  const auto is_too_dear = [&] { return content::price_of(catalogue, loadout) > budget; };
  if (!loadout.chassis && is_too_dear()) {
    loadout.chassis = chassis_within(catalogue, loadout, budget);
  }
  if (loadout.weapons) return loadout;
  loadout = content::completed(catalogue, loadout);
  while (!loadout.weapons->empty() && is_too_dear()) loadout.weapons->pop_back();
  return loadout;
}

}  // namespace wreckon::game
