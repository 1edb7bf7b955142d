#pragma once

#include "matches/due.hpp"
#include "matches/seats.hpp"

namespace wreckon::server {

/// Tells those who have asked which seats the turn waits for. Orders that come close together share
/// one push, so that a large table's pushes do not grow with its square.
class AwaitedFeed {
 public:
  /// Call it when the answer may have changed.
  void note_change() { is_stale_ = has_listener_; }
  /// Its snapshot has told it how things stand now.
  void add_listener(const Member& member);

  Due due() const { return is_stale_ ? Due(next_at_) : std::nullopt; }
  /// Does nothing unless there is news.
  void send(const Seats& seats, int turn, const PendingWritePtr& after, net::Time now);

 private:
  bool has_listener_ = false;
  bool is_stale_ = false;
  net::Time next_at_;
  std::string last_sent_;
};

}  // namespace wreckon::server
