#pragma once

#include <optional>

#include "fairness/quotas.hpp"
#include "matches/due.hpp"
#include "sessions/outbox.hpp"

namespace wreckon::server {

/// All that waits to reach one client, whether in its outbox or `unsent` at its socket. It charges
/// that to the client's owner, and says when the client reads too slowly to be kept.
class Backlog {
 public:
  /// `owner` is the session's own member.
  Backlog(const Limits& limits, Quotas& quotas, const Owner& owner)
      : limits_(limits), quotas_(quotas), owner_(owner) {}

  Outbox& outbox() { return outbox_; }
  void on_new_owner() { charge_.reset(); }
  void clear();

  // Both are false if the client must be dropped.
  [[nodiscard]] bool add(Letter letter, std::size_t unsent);
  [[nodiscard]] bool recount(std::size_t unsent, std::size_t more = 0);

  /// Whether another request may be read.
  bool has_room_for_replies(std::size_t unsent) const;
  /// Call it after each try at writing. True if it has set a new `must_read_by`.
  bool watch_reading(std::size_t unsent_before, std::size_t unsent, net::Time now);
  /// A client that is far behind, and has taken nothing by then, must be dropped.
  Due must_read_by() const { return must_read_by_; }

 private:
  bool is_far_behind(std::size_t unsent) const { return unsent > limits_.queue_bytes; }

  const Limits& limits_;
  Quotas& quotas_;
  const Owner& owner_;
  std::optional<Charge> charge_;  ///< absent until the backlog first costs something
  Outbox outbox_;
  Due must_read_by_;
};

}  // namespace wreckon::server
