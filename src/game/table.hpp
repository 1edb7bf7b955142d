#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>

#include "wreckon/ai/navigator.hpp"
#include "wreckon/game/match.hpp"

namespace wreckon::game {

/// The parts of a match that a mode works on.
struct Table {
  const nav::Atlas& atlas;
  const Setup& setup;
  std::span<const Seat> seats;
  sim::Rules& rules;
  sim::World& world;
  std::vector<std::string>& team_names;
  std::uint64_t seed = 0;
  int turn = 0;

  const content::Map& map() const { return atlas.map(); }
  const content::Catalogue& catalogue() const { return atlas.catalogue(); }
  sim::Setting setting() const { return {map().terrain, catalogue(), rules}; }
};

/// A mode is plain, stored data (its score and its drivers' memories) with these rules.
template <class M>
concept GameMode = requires(M mode, const M& fixed, const Table& table, const content::Map& map,
                            const Setup& setup, const ai::Situation& seen, ai::Navigator& navigator,
                            sim::Outcome& outcome, CarId car, bool out_of_turns) {
  // Why the map cannot host this mode, if it cannot.
  { M::objection_to(map) } -> std::same_as<std::optional<std::string>>;
  // Fills in `cars` and `turns` where the creator has not, and may narrow the rest.
  { M::complete(map, setup) } -> std::same_as<Setup>;
  // Sets the rules, and places the cars, which are built but stand nowhere yet.
  { M::open(table) } -> std::same_as<M>;
  // The AI's move for a car that can be driven and is not dormant. Its gunner acts apart.
  { mode.drive(seen, navigator) } -> std::same_as<sim::Move>;
  // Applies the mode's rules after movement and damage, and plans for the next turn. It may add and
  // remove cars, tracks and events.
  mode.settle(table, outcome);
  // The map has changed, and covered cars have been moved.
  mode.adopt(table);
  { fixed.standing(car) } -> std::same_as<Standing>;
  { fixed.progress() } -> std::same_as<Progress>;
  // Must give a result when `out_of_turns`.
  { fixed.verdict(table, out_of_turns) } -> std::same_as<std::optional<Result>>;
};

}  // namespace wreckon::game
