#pragma once

#include <optional>
#include <string>
#include <vector>

#include <span>
#include "wreckon/content/catalogue.hpp"
#include "wreckon/core/geometry.hpp"
#include "wreckon/core/ids.hpp"

namespace wreckon::game {

/// What the mode says of one car, to anyone who can see it.
struct Standing {
  std::optional<int> place;
  std::optional<int> laps_done;
  std::optional<int> next_checkpoint;    ///< an index into the course's
  std::optional<int> gap_m;              ///< behind the leader
  std::optional<std::string_view> role;  ///< wilderness: such as "pirate"; a literal
  std::optional<bool> leader;
  std::optional<int> cargo_sold;
};

/// What the mode says of the whole match, to everyone. It lasts until the match changes.
struct Progress {
  std::optional<int> laps;
  std::optional<int> wave;
  std::optional<int> waves;
  std::optional<Vec2> destination;
  std::optional<std::span<const double>> scores;  ///< by team, from 1; 0 for any beyond its end
  std::string_view text;
};

struct WeaponTally {
  content::Index weapon = 0;
  int shots = 0;
  int hits = 0;
  double damage = 0;
};
BOOST_DESCRIBE_STRUCT(WeaponTally, (), (weapon, shots, hits, damage))

/// One car's totals, counted from the events.
struct Tally {
  std::vector<double> laps_s;
  int wall_hits = 0;
  int car_hits = 0;
  int kills = 0;
  std::vector<WeaponTally> weapons;
};
BOOST_DESCRIBE_STRUCT(Tally, (), (laps_s, wall_hits, car_hits, kills, weapons))

struct Result {
  std::string reason;          ///< such as "finished", "last_standing", "draw" or "turn_limit"
  std::vector<CarId> winners;  ///< none in a draw
  std::vector<CarId> places;   ///< best first
  std::optional<std::string> error;  ///< a script's mistake, with its file and line
};
BOOST_DESCRIBE_STRUCT(Result, (), (reason, winners, places, error))

}  // namespace wreckon::game
