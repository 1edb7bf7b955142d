#pragma once

#include <variant>

#include "arena/arena.hpp"
#include "game_mode.hpp"
#include "race/race.hpp"
#include "route.hpp"
#include "scripted/scripted.hpp"
#include "trails/trails.hpp"
#include "wilderness/wilderness.hpp"

namespace wreckon::game {

/// In the order of Mode.
using ModeState = std::variant<Race, Arena, Wilderness, Trails, Scripted>;
static_assert(GameMode<Race> && GameMode<Arena> && GameMode<Wilderness> && GameMode<Trails> &&
              GameMode<Scripted>);

/// Calls `use` with a std::type_identity of the mode's type.
template <class Use>
auto with_mode_type(const Mode& mode, Use&& use) {
  return boost::mp11::mp_with_index<std::variant_size_v<ModeState>>(mode.index(), [&](auto index) {
    return use(std::type_identity<std::variant_alternative_t<index, ModeState>>{});
  });
}

/// Drivers get dice of their own, so that they cannot know how a shot will fall.
inline std::uint64_t drivers_seed(std::uint64_t seed) { return Dice(seed, 0, 0, "drivers").next(); }

/// What a match keeps about a car in every mode.
struct CarRecord {
  CarId car = 0;
  ai::Navigator navigator;
  Tally tally;
  RouteStatus route;
  std::vector<ai::ShotsSeen> shots_seen;
};
BOOST_DESCRIBE_STRUCT(CarRecord, (), (car, navigator, tally, route, shots_seen))

struct State {
  Setup setup;
  std::uint64_t seed = 0;
  Phase phase = Phase::waiting;
  int turn = 1;
  sim::Rules rules;
  sim::World world;
  std::vector<CarRecord> records;  ///< one for each of `world.cars`, in the same order
  std::vector<Seat> seats;
  std::vector<std::string> team_names;  ///< of teams 1, 2 and so on, as far as they have names
  ModeState mode;
  std::optional<Result> result;
  std::vector<CarId> resigned;

  MatchContext context(const nav::Atlas& atlas) {
    return {atlas, setup, seats, rules, world, team_names, seed, turn, resigned};
  }
  /// Ends the wait. Gives the mode's fault, if it has one, which will end the first turn.
  std::optional<std::string> begin(const nav::Atlas& atlas);
  /// Adds and removes records to match the world's cars.
  void sync_records();
  /// The seat that drives the car, or null if the AI does.
  const Seat* seat_of(CarId car) const;
};
BOOST_DESCRIBE_STRUCT(State, (),
                      (setup, seed, phase, turn, rules, world, records, seats, team_names, mode,
                       result, resigned))

}  // namespace wreckon::game
