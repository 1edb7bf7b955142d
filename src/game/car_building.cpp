#include "car_building.hpp"

#include "loadout_rules.hpp"
#include "wreckon/sim/condition.hpp"

namespace wreckon::game {
namespace {

void lay_over(content::Entry& entry, const content::Entry& wish) {
  content::Loadout& loadout = entry.loadout;
  // Tyres and weapons that were chosen for one chassis may not suit another.
  if (wish.loadout.chassis && loadout.chassis && wish.loadout.chassis != loadout.chassis)
    loadout = {};
  if (wish.loadout.chassis) loadout.chassis = wish.loadout.chassis;
  if (wish.loadout.tyres) loadout.tyres = wish.loadout.tyres;
  if (wish.loadout.weapons) loadout.weapons = wish.loadout.weapons;
  if (wish.driver) entry.driver = wish.driver;
  if (wish.team) entry.team = wish.team;
  if (wish.player) entry.player = wish.player;
  if (wish.condition) entry.condition = wish.condition;
}

sim::Car car_on_team(const MatchContext& context, const content::Entry& entry) {
  sim::Car car = teamless_car(context.catalogue(), context.setup, entry);
  car.team = entry.team ? team_named(context, *entry.team) : 0;
  return car;
}

content::Entry starting_entry(const nav::Atlas& atlas, const Setup& setup, std::size_t i) {
  const auto& spawns = atlas.map().spawns;
  content::Entry entry =
      entry_for(setup, i < spawns.size() ? spawns[i].entry : content::Entry{}, i);
  if (setup.budget && !entry.condition) {
    entry.loadout = within_budget(atlas.catalogue(), entry.loadout, *setup.budget, setup.armed);
  }
  return entry;
}

}  // namespace

TeamId team_named(const MatchContext& context, const std::string& name) {
  auto& names = context.team_names;
  const auto known = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (known == names.size()) names.push_back(name);
  return static_cast<TeamId>(known + 1);
}

content::Entry entry_for(const Setup& setup, content::Entry entry, std::size_t i) {
  const auto dealt = [i](const std::vector<std::string>& names) {
    return names.empty() ? std::nullopt : std::optional(names[i % names.size()]);
  };
  lay_over(entry, {.loadout = {.chassis = dealt(setup.chassis)}, .driver = dealt(setup.drivers)});
  if (setup.teams) entry.team = std::to_string(i / setup.cars_per_player % *setup.teams + 1);
  if (i < setup.entries.size()) lay_over(entry, setup.entries[i]);
  return entry;
}

sim::Car teamless_car(const content::Catalogue& catalogue, const Setup& setup,
                      const content::Entry& entry) {
  sim::Car car = sim::build_car(catalogue, entry.loadout);
  if (!setup.armed) car.weapons.clear();
  if (entry.condition) sim::apply_condition(catalogue, *entry.condition, car);
  car.driver = entry.driver ? catalogue.driver_named(*entry.driver) : catalogue.default_driver;
  return car;
}

sim::Car car_for(const MatchContext& context, const content::Entry& wish, std::size_t i) {
  return car_on_team(context, entry_for(context.setup, wish, i));
}

LoadoutRules loadout_rules_for(const nav::Atlas& atlas, const Setup& setup, std::size_t i) {
  return rules_of_car(atlas.catalogue(), setup, entry_for(setup, {}, i),
                      starting_entry(atlas, setup, i));
}

sim::Car starting_car(const MatchContext& context, std::size_t i, const content::Loadout& chosen) {
  content::Entry entry = starting_entry(context.atlas, context.setup, i);
  if (chosen == content::Loadout{}) return car_on_team(context, entry);
  const LoadoutRules rules = loadout_rules_for(context.atlas, context.setup, i);
  entry.loadout = checked_choice(context.catalogue(), rules, chosen, context.setup.armed);
  return car_on_team(context, entry);
}

}  // namespace wreckon::game
