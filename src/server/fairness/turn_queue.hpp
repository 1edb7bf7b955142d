#pragma once

#include <map>
#include <memory>

#include "net/loop.hpp"

namespace wreckon::server {

/// Shares a thread fairly among the matches whose clocks have run out. It plays one turn to a pass
/// of the loop, so requests are read in between, and the match that has had least time goes first.
class TurnQueue {
 public:
  /// A match's place. It leaves the queue when it is destroyed.
  struct Ticket {
    net::Task play;
    net::Clock::duration served{};
    bool is_queued = false;
  };

  explicit TurnQueue(net::Loop& loop) : loop_(loop) {}

  void add(const std::shared_ptr<Ticket>& ticket);

 private:
  void play_soon();
  void play_next();

  net::Loop& loop_;
  std::multimap<net::Clock::duration, std::weak_ptr<Ticket>> by_time_served_;
  net::Clock::duration least_served_{};
};

}  // namespace wreckon::server
