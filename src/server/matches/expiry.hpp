#pragma once

#include "fairness/quotas.hpp"
#include "matches/seats.hpp"
#include "wreckon/server/settings.hpp"

namespace wreckon::server {

/// Says when a match that nobody is in is abandoned, and when a finished one is put away.
class Expiry {
 public:
  Expiry(const Settings& settings, const Header& header, net::Time now)
      : settings_(settings), header_(header), since_(now) {}

  /// The match has begun or finished, or a member of an unfinished one has gone.
  void restart(net::Time now) { since_ = now; }
  /// Once it is finished, it is not kept.
  void hurry() { is_hurried_ = true; }
  /// Whether a player has yet to read the turns that they missed.
  void expect_return(bool has_unread_turns) {
    expects_return_ = has_unread_turns && header_.is_slow();
  }

  /// For a finished match: whether nobody would miss it.
  bool is_unused(const Seating& seating) const {
    return seating.members().empty() && !expects_return_;
  }
  Due due(const Seats& seats, const Charge& charge) const;

 private:
  const Settings& settings_;
  const Header& header_;
  net::Time since_;
  bool is_hurried_ = false;
  bool expects_return_ = false;
};

}  // namespace wreckon::server
