#pragma once

#include <map>
#include <string>

#include "played_match.hpp"

// What `simulate` prints. All text ends in a line break.
namespace wreckon::cli::simulate {

/// One line of JSON about a finished match.
std::string json_report(const PlayedMatch& played);
/// The result of a finished match, and a row for each car.
std::string full_report(const PlayedMatch& played);
/// The result alone.
std::string headline(const PlayedMatch& played);

/// What one driver saw, chose and why, in the turn that began with `before`.
std::string explain_turn(int turn, const sim::Car& before, const ai::Explanation& explanation,
                         const content::Catalogue& catalogue);

/// Totals over many matches by driver and chassis, for balancing.
class BalanceTable {
 public:
  void add(const PlayedMatch& played);
  std::string text() const;

 private:
  struct Row {
    int cars = 0;
    int wins = 0;
    int places = 0;
    int destroyed = 0;
    int kills = 0;
    int wall_hits = 0;
    int car_hits = 0;
    int laps = 0;
    double laps_s = 0;
  };

  std::map<std::pair<std::string, std::string>, Row> rows_;
};

}  // namespace wreckon::cli::simulate
