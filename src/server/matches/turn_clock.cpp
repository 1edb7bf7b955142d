#include "matches/turn_clock.hpp"

#include <algorithm>

namespace wreckon::server {

TurnClock::TurnClock(net::Loop& loop, TurnQueue& queue, const Header& header, net::Task on_due)
    : deadline_(header.deadline_ms),
      pace_(header.pace_ms),
      ticket_(std::make_shared<TurnQueue::Ticket>()),
      timer_(loop, [this, &queue] { queue.add(ticket_); }) {
  ticket_->play = [this, on_due = std::move(on_due)] {
    // While it queued, the last order may have come and played the turn.
    if (due_ && *due_ <= net::Clock::now()) on_due();
  };
}

void TurnClock::set(net::Clock::time_point due) {
  due_ = due;
  timer_.set(due);
}

void TurnClock::stop() {
  due_.reset();
  timer_.cancel();
}

net::Clock::time_point TurnClock::restart() {
  opened_at_.reset();
  stop();
  return restarted_at_ = net::Clock::now();
}

void TurnClock::wait(OrderBook::Wait wait) {
  if (!opened_at_) return;
  switch (wait) {
    case OrderBook::Wait::for_players:
      return deadline_.count() == 0 ? stop() : set(*opened_at_ + deadline_);
    case OrderBook::Wait::for_pace:
      return set(restarted_at_ + pace_);
    case OrderBook::Wait::for_nothing:
      return set(*opened_at_);
  }
}

std::optional<int> TurnClock::remaining_ms() const {
  using std::chrono::milliseconds;
  if (deadline_.count() == 0) return std::nullopt;
  const milliseconds spent =
      opened_at_ ? duration_cast<milliseconds>(net::Clock::now() - *opened_at_) : milliseconds(0);
  return static_cast<int>(std::max(deadline_ - spent, milliseconds(0)).count());
}

}  // namespace wreckon::server
