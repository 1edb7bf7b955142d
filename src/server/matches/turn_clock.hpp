#pragma once

#include <optional>

#include "fairness/turn_queue.hpp"
#include "matches/order_book.hpp"
#include "net/loop.hpp"
#include "wreckon/server/records.hpp"

namespace wreckon::server {

/// Says when a match's open turn is due: at its deadline, at its pace, or at once.
class TurnClock {
 public:
  TurnClock(net::Loop& loop, TurnQueue& queue, const Header& header, net::Task on_due);

  /// A turn is being played, or play begins afresh. The pace counts from the time returned, and
  /// nothing is due until `open`.
  net::Clock::time_point restart();
  /// Clients have been told of the turn, so its deadline counts from now.
  void open() { opened_at_ = net::Clock::now(); }
  bool is_open() const { return opened_at_.has_value(); }

  void wait(OrderBook::Wait wait);
  void stop();
  /// Until the deadline, if there is one.
  std::optional<int> remaining_ms() const;

 private:
  void set(net::Clock::time_point due);

  std::chrono::milliseconds deadline_;
  std::chrono::milliseconds pace_;
  net::Clock::time_point restarted_at_;
  std::optional<net::Clock::time_point> opened_at_;
  std::optional<net::Clock::time_point> due_;
  std::shared_ptr<TurnQueue::Ticket> ticket_;
  net::Timer timer_;
};

}  // namespace wreckon::server
