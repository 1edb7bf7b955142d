#pragma once

#include "fairness/quotas.hpp"
#include "matches/seating.hpp"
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

  std::optional<net::Time> due(game::Phase phase, const Seating& seating,
                               const Charge& charge) const;

 private:
  const Settings& settings_;
  const Header& header_;
  net::Time since_;
  bool is_hurried_ = false;
};

}  // namespace wreckon::server
