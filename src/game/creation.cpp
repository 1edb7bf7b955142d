#include <fmt/format.h>

#include "placement.hpp"
#include "state.hpp"
#include "wreckon/core/refusal.hpp"

// Making a match: who drives what, for which team.
namespace wreckon::game {
namespace {

void require_within(std::string_view name, std::optional<int> value, int least, int most) {
  if (value && (*value < least || *value > most)) {
    throw Refusal("bad_setup",
                  fmt::format("{} must be from {} to {}, not {}", name, least, most, *value));
  }
}

Setup completed(const content::Map& map, Setup setup) {
  require_within("cars", setup.cars, 1, most_cars);
  require_within("players", setup.players, 0, most_cars);
  require_within("cars_per_player", setup.cars_per_player, 1, most_cars);
  require_within("teams", setup.teams, 1, most_cars);
  require_within("laps", setup.laps, 1, most_laps);
  require_within("turns", setup.turns, 1, most_turns);

  setup.mode = setup.mode.value_or(map.mode);
  const int seated = setup.players * setup.cars_per_player;
  const int spoken_for = std::max(seated, static_cast<int>(setup.entries.size()));
  require_within("the number of cars in seats and entries", spoken_for, 0,
                 setup.cars.value_or(most_cars));

  return with_mode_type(*setup.mode, [&]<class M>(std::type_identity<M>) {
    if (const auto objection = M::objection_to(map)) {
      throw Refusal("bad_setup", fmt::format("map \"{}\" cannot host {} mode: {}", map.name,
                                             name_of(*setup.mode), *objection));
    }
    if (!setup.cars && M::complete(map, setup).cars < spoken_for) setup.cars = spoken_for;
    Setup whole = M::complete(map, setup);
    require_within("the number of cars in seats and entries", spoken_for, 0, whole.cars.value());
    whole.turns = std::min(whole.turns.value(), most_turns);
    return whole;
  });
}

void lay_over(content::Loadout& loadout, const content::Loadout& wish) {
  // Tyres and weapons that were chosen for one chassis may not suit another.
  if (wish.chassis && loadout.chassis && wish.chassis != loadout.chassis) loadout = {};
  if (wish.chassis) loadout.chassis = wish.chassis;
  if (wish.tyres) loadout.tyres = wish.tyres;
  if (wish.weapons) loadout.weapons = wish.weapons;
}

void lay_over(content::Entry& entry, const content::Entry& wish) {
  lay_over(entry.loadout, wish.loadout);
  if (wish.driver) entry.driver = wish.driver;
  if (wish.team) entry.team = wish.team;
}

/// What the map says of car `i`, then the setup's lists, then its entries.
content::Entry entry_for(const content::Map& map, const Setup& setup, std::size_t i) {
  const auto dealt = [i](const std::vector<std::string>& names) {
    return names.empty() ? std::nullopt : std::optional(names[i % names.size()]);
  };
  content::Entry entry = i < map.spawns.size() ? map.spawns[i].entry : content::Entry{};
  lay_over(entry, {.loadout = {.chassis = dealt(setup.chassis)}, .driver = dealt(setup.drivers)});
  if (setup.teams) entry.team = std::to_string(i / setup.cars_per_player % *setup.teams + 1);
  if (i < setup.entries.size()) lay_over(entry, setup.entries[i]);
  return entry;
}

sim::Car fitted_car(const content::Catalogue& catalogue, const Setup& setup,
                    const content::Loadout& loadout) {
  sim::Car car = sim::build_car(catalogue, loadout);
  if (!setup.armed) car.weapons.clear();
  return car;
}

void build_cars(const nav::Atlas& atlas, State& state) {
  const content::Catalogue& catalogue = atlas.catalogue();
  const Setup& setup = state.setup;
  for (const std::string& name : setup.drivers) catalogue.driver_named(name);
  for (const std::string& name : setup.chassis) catalogue.chassis_named(name);

  auto& names = state.team_names;
  const auto team_named = [&](const std::string& name) {
    const auto known = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (known == names.size()) names.push_back(name);
    return static_cast<TeamId>(known + 1);
  };
  for (int i = 0; i < *setup.cars; ++i) {
    const content::Entry entry = entry_for(atlas.map(), setup, i);
    sim::Car& car = state.world.add(fitted_car(catalogue, setup, entry.loadout));
    car.driver = entry.driver ? catalogue.driver_named(*entry.driver) : catalogue.default_driver;
    car.team = entry.team ? team_named(*entry.team) : 0;
  }

  // Each car left over gets a team to itself, or shares one with its squad.
  auto last_team = static_cast<TeamId>(names.size());
  for (sim::Car& car : state.world.cars) {
    if (car.team != 0) continue;
    const Seat* seat = state.seat_of(car.id);
    const bool follows = seat != nullptr && seat->cars.front() != car.id;
    car.team = follows ? state.world.find(seat->cars.front())->team : ++last_team;
  }
}

}  // namespace

Match Match::create(nav::AtlasPtr atlas, const Setup& setup, std::uint64_t seed) {
  State state{.setup = completed(atlas->map(), setup), .seed = seed};
  state.rules.damage = state.setup.damage;
  state.seats.resize(state.setup.players);
  CarId next = 1;
  for (Seat& seat : state.seats) {
    for (int i = 0; i < state.setup.cars_per_player; ++i) seat.cars.push_back(next++);
  }
  build_cars(*atlas, state);
  state.mode = with_mode_type(*state.setup.mode, [&]<class M>(std::type_identity<M>) {
    return ModeState(M::open(state.table(*atlas)));
  });
  state.sync_records();
  if (state.seats.empty()) state.phase = Phase::running;
  return {std::move(atlas), std::move(state)};
}

void Match::equip(std::size_t seat, const content::Loadout& loadout) {
  if (phase() != Phase::waiting) {
    throw Refusal("bad_loadout", "a loadout can be chosen only before the match starts");
  }
  State next = *state_;
  for (const CarId id : next.seats.at(seat).cars) {
    sim::Car& car = *next.world.find(id);
    content::Loadout wanted = entry_for(atlas_->map(), next.setup, id - 1).loadout;
    lay_over(wanted, loadout);
    sim::Car fitted = fitted_car(atlas_->catalogue(), next.setup, wanted);
    car.chassis = fitted.chassis;
    car.tyres = fitted.tyres;
    car.armour = fitted.armour;
    car.weapons = std::move(fitted.weapons);

    const auto pose = free_pose_near(next.table(*atlas_), car, car.motion.pose);
    if (!pose) throw Refusal("bad_loadout", "there is no room at the start for that chassis");
    car.motion.pose = *pose;
  }
  *state_ = std::move(next);
}

}  // namespace wreckon::game
