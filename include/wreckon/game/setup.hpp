#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/map.hpp"
#include "wreckon/script/option.hpp"

namespace wreckon::game {

using content::Mode;
using content::most_cars;
using content::most_turns;

inline constexpr int most_laps = 1000;

/// What a match's creator asks for. A match fills in whatever is absent, from the map and the mode.
struct Setup {
  std::optional<Mode> mode;
  std::optional<int> cars;
  int players = 0;  ///< seats; they take the first cars
  int cars_per_player = 1;
  std::optional<int> teams;             ///< deals the cars round this many teams
  std::vector<std::string> drivers;     ///< dealt round the cars
  std::vector<std::string> chassis;     ///< dealt round the cars
  std::vector<content::Entry> entries;  ///< for the first cars; overrides all else
  std::optional<double> budget;         ///< for each car; absent: the catalogue's
  /// What players may not change. Absent: whatever `chassis` and `entries` set.
  std::optional<std::vector<content::LoadoutPart>> locked;
  bool armed = true;
  bool damage = true;
  int laps = 3;
  std::optional<int> turns;             ///< the limit
  bool full_physics = false;            ///< wilderness: no car goes dormant
  std::vector<script::Option> options;  ///< for a scripted mode
};
BOOST_DESCRIBE_STRUCT(Setup, (),
                      (mode, cars, players, cars_per_player, teams, drivers, chassis, entries,
                       budget, locked, armed, damage, laps, turns, full_physics, options))

}  // namespace wreckon::game
