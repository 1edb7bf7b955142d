#pragma once

#include <string>
#include <vector>

#include "referee.hpp"

namespace wreckon::cli::tournament {

struct Row {
  Entrant entrant;
  std::vector<Record> against;  ///< each row of the table; empty against itself
  Record total;
  bool is_leader = false;  ///< one of the strongest that a search found
  bool is_stock = false;   ///< in a search
};

/// The strongest loadout that a search found with one weapon, and how it did against the leaders.
struct WeaponRow {
  std::string weapon;
  Entrant entrant;
  Record record;
};

struct Results {
  std::vector<Row> table;  ///< best first
  std::optional<double> searched_budget;
  int loadouts_tried = 0;
  std::vector<WeaponRow> weapons;
  std::uint64_t seed = 0;
};

/// Each entrant plays `matches` against each other one.
std::vector<Row> play_round_robin(Referee& referee, std::span<const Entrant> entrants, int matches,
                                  std::uint64_t seed);

// In report.cpp.
std::string text_report(const content::Catalogue& catalogue, const Results& results);
std::string json_report(const content::Catalogue& catalogue, const Results& results);
std::string matrix_svg(const Results& results);

}  // namespace wreckon::cli::tournament
