#pragma once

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
  std::span<const CarId> resigned;  ///< these never come back into play

  const content::Map& map() const { return atlas.map(); }
  const content::Catalogue& catalogue() const { return atlas.catalogue(); }
  sim::Setting setting() const { return {map().terrain, catalogue(), rules}; }
};

}  // namespace wreckon::game
