#pragma once

#include <span>

#include "matches/match_services.hpp"
#include "matches/seats.hpp"
#include "wreckon/protocol/results.hpp"

namespace wreckon::server {

/// Says what one match has to tell the backend, in time for the write that makes it true.
class Reporter {
 public:
  /// `match` is as the journal gave it, so it has told all that there is so far.
  Reporter(const MatchServices& services, const std::string& id, const Header& header,
           const game::Match& match);

  /// For a checkpoint.
  std::vector<store::Report> due(const game::Match& match, const Seats& seats);
  /// The result of a match that a fault has ended. No turn changes its seats, so they can be read
  /// even while that turn is still being played.
  store::Report failure(std::span<const game::Seat> seats,
                        std::span<const SeatHolder> holders) const;

 private:
  const MatchServices& services_;
  const std::string& id_;
  const Header& header_;
  int reported_turn_;
};

protocol::MatchFacts facts_of(const std::string& id, const Header& header,
                              std::span<const SeatHolder> holders, const System& system);

/// The result of a match that cannot be resumed, from what can be read of its last checkpoint.
store::Report result_when_set_aside(const std::string& id, const std::string& state,
                                    const System& system);

}  // namespace wreckon::server
