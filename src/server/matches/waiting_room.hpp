#pragma once

#include <optional>
#include <string>

#include "matches/due.hpp"
#include "matches/seating.hpp"
#include "wreckon/server/settings.hpp"

namespace wreckon::server {

/// The rules of a match that has not begun: who may start it, when it starts by itself, and how
/// long a seat is kept for someone who is not there.
class WaitingRoom {
 public:
  WaitingRoom(const Header& header, const TimeOuts& time_outs, const Seating& seating,
              net::Time now, std::int64_t unix_time_us);

  /// Everyone has come, so there is no more to wait for.
  bool is_complete() const;
  /// The creator or, once they are gone, the first player who is present.
  std::optional<std::string> starter() const;

  void on_creator_came() { creator_absent_since_.reset(), creator_is_gone_ = false; }
  void on_creator_went(net::Time now) { creator_absent_since_ = now; }
  void on_creator_gone() { creator_absent_since_.reset(), creator_is_gone_ = true; }
  /// After an outage, everyone has the full time to come back.
  void allow_for_return(net::Time now);

  Due creator_gone_due() const;
  Due release_due(std::size_t seat) const;
  /// When it starts by itself, as players are told.
  Due start_time() const { return start_time_; }
  /// That time, unless a player is on the way to a seat that quick play has given them.
  Due start_due() const;

 private:
  const Header& header_;
  const TimeOuts& time_outs_;
  const Seating& seating_;
  Due start_time_;
  std::optional<net::Time> creator_absent_since_;
  bool creator_is_gone_ = false;
};

}  // namespace wreckon::server
