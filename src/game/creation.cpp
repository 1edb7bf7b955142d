#include <fmt/format.h>

#include <algorithm>

#include "car_building.hpp"
#include "placement.hpp"
#include "seats.hpp"
#include "state.hpp"
#include "wreckon/core/refusal.hpp"

// Making a match, and seating its players.
namespace wreckon::game {
namespace {

void require_within(std::string_view name, std::optional<int> value, int least, int most) {
  if (value && (*value < least || *value > most)) {
    throw Refusal("bad_setup",
                  fmt::format("{} must be from {} to {}, not {}", name, least, most, *value));
  }
}

Setup completed(const nav::Atlas& atlas, Setup setup) {
  const content::Map& map = atlas.map();
  require_within("cars", setup.cars, 1, most_cars);
  require_within("players", setup.players, 0, most_cars);
  require_within("cars_per_player", setup.cars_per_player, 1, most_cars);
  require_within("teams", setup.teams, 1, most_cars);
  require_within("laps", setup.laps, 1, most_laps);
  require_within("turns", setup.turns, 1, most_turns);

  setup.mode = setup.mode.value_or(map.mode);
  if (!setup.options.empty() && !setup.mode->traits().is_scripted)
    throw Refusal("bad_setup", fmt::format("{} mode takes no options", name_of(*setup.mode)));
  const int needed_cars = cars_in_seats_and_entries(setup);
  const auto require_cars = [needed_cars](int cars) {
    if (needed_cars <= cars) return;
    throw Refusal("bad_setup",
                  fmt::format("seats and entries take {} cars, but the match has room for {}",
                              needed_cars, cars));
  };
  require_cars(setup.cars.value_or(most_cars));

  return with_mode_type(*setup.mode, [&]<class M>(std::type_identity<M>) {
    if (const auto objection = M::objection_to(atlas)) {
      throw Refusal("bad_setup", fmt::format("map \"{}\" cannot host {} mode: {}", map.name,
                                             name_of(*setup.mode), *objection));
    }
    if (!setup.cars && M::complete(atlas, setup).cars < needed_cars) setup.cars = needed_cars;
    Setup whole = M::complete(atlas, setup);
    require_cars(whole.cars.value());
    whole.turns = std::min(whole.turns.value(), most_turns);
    return whole;
  });
}

void build_cars(const nav::Atlas& atlas, State& state) {
  const content::Catalogue& catalogue = atlas.catalogue();
  const Setup& setup = state.setup;
  for (const std::string& name : setup.drivers) catalogue.driver_named(name);
  for (const std::string& name : setup.chassis) catalogue.chassis_named(name);

  const MatchContext context = state.context(atlas);
  for (int i = 0; i < *setup.cars; ++i) state.world.add(starting_car(context, i));

  // Each car left over gets a team to itself, or shares one with its squad.
  auto last_team = static_cast<TeamId>(state.team_names.size());
  for (sim::Car& car : state.world.cars) {
    if (car.team != 0) continue;
    const Seat* seat = state.seat_of(car.id);
    const bool follows = seat != nullptr && seat->cars.front() != car.id;
    car.team = follows ? state.world.find(seat->cars.front())->team : ++last_team;
  }
}

}  // namespace

Match Match::create(nav::AtlasPtr atlas, const Setup& setup, std::uint64_t seed) {
  if (!setup.mode.value_or(atlas->map().mode).traits().is_scripted)
    atlas = nav::with_script(std::move(atlas), nullptr);
  State state{.setup = completed(*atlas, setup), .seed = seed};
  state.rules.damage = state.setup.damage;
  state.seats = seats_for(state.setup);
  build_cars(*atlas, state);
  state.mode = with_mode_type(*state.setup.mode, [&]<class M>(std::type_identity<M>) {
    return ModeState(M::open(state.context(*atlas)));
  });
  state.sync_records();
  // A script that cannot start is refused now, and not once its players have gathered.
  std::optional<std::string> fault;
  if (state.seats.empty()) {
    fault = state.begin(*atlas);
  } else if (atlas->script()) {
    fault = State(state).begin(*atlas);
  }
  if (fault) throw Refusal("bad_setup", *fault);
  return {std::move(atlas), std::move(state)};
}

void Match::equip(std::size_t seat, const content::Loadout& loadout) {
  if (phase() != Phase::waiting) {
    throw Refusal("bad_loadout", "a loadout can be chosen only before the match starts");
  }
  State next = *state_;
  for (const CarId id : next.seats.at(seat).cars) {
    sim::Car& car = *next.world.find(id);
    sim::Car fitted = starting_car(next.context(*atlas_), id - 1, loadout);
    car.chassis = fitted.chassis;
    car.tyres = fitted.tyres;
    car.armour = fitted.armour;
    car.weapons = std::move(fitted.weapons);
    std::visit(
        [&]<class M>(const M& mode) {
          if constexpr (ReadiesWeapons<M>) mode.ready_weapons(atlas_->catalogue(), car);
        },
        next.mode);

    const auto pose = free_pose_near(next.context(*atlas_), car, car.motion.pose);
    if (pose) car.motion.pose = *pose;
    // The seat's own car had room once, so it is never refused.
    if (!pose && loadout != content::Loadout{}) {
      throw Refusal("bad_loadout", "there is no room at the start for that chassis");
    }
  }
  *state_ = std::move(next);
}

LoadoutRules Match::loadout_rules(std::size_t seat) const {
  LoadoutRules rules = loadout_rules_for(*atlas_, setup(), state_->seats.at(seat).cars.front() - 1);
  // A player may still name weapons, but none would be fitted, so a garage should offer none.
  if (!setup().armed && std::ranges::count(rules.locked, content::LoadoutPart::weapons) == 0)
    rules.locked.push_back(content::LoadoutPart::weapons);
  return rules;
}

}  // namespace wreckon::game
