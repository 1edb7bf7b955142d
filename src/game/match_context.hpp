#pragma once

#include <span>
#include <string>

#include "wreckon/ai/navigator.hpp"
#include "wreckon/game/match.hpp"

namespace wreckon::game {

/// The parts of a match that a mode works on.
struct MatchContext {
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

/// The name that the creator or the map gave the team, or else its number.
std::string team_name_in(std::span<const std::string> names, TeamId team);
/// Those that have a car, in order.
std::vector<TeamId> teams_in(const sim::World& world);

}  // namespace wreckon::game
