#pragma once

#include <map>
#include <string>

namespace wreckon::cli::tournament {

struct Interval {
  double low = 0;
  double high = 1;
};

/// How an entrant has done in some matches.
struct Record {
  int wins = 0;
  int draws = 0;
  int losses = 0;
  std::map<std::string, int> forfeits;  ///< among its losses, by reason
  std::map<std::string, int> opponents_forfeits;

  int matches() const { return wins + draws + losses; }
  /// Of the points: a draw counts as half a win.
  double share() const { return matches() > 0 ? (wins + draws / 2.0) / matches() : 0.5; }
  /// Wilson's 95% interval for the share.
  Interval interval() const;
  /// The same matches, as the opponents had them.
  Record reversed() const { return {losses, draws, wins, opponents_forfeits, forfeits}; }

  Record& operator+=(const Record& more);
};

}  // namespace wreckon::cli::tournament
