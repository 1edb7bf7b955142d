#include "fairness/turn_queue.hpp"

#include <algorithm>
#include <utility>

namespace wreckon::server {

void TurnQueue::add(const std::shared_ptr<Ticket>& ticket) {
  if (std::exchange(ticket->is_queued, true)) return;
  // Time spent idle earns no credit.
  ticket->served = std::max(ticket->served, least_served_);
  by_time_served_.emplace(ticket->served, ticket);
  if (by_time_served_.size() == 1) play_soon();
}

void TurnQueue::play_soon() {
  loop_.post([this] { play_next(); });
}

void TurnQueue::play_next() {
  const auto first = by_time_served_.extract(by_time_served_.begin());
  if (!by_time_served_.empty()) loop_.at_end_of_pass([this] { play_soon(); });
  const std::shared_ptr<Ticket> ticket = first.mapped().lock();
  if (!ticket) return;
  ticket->is_queued = false;
  least_served_ = ticket->served;
  const auto began = net::Clock::now();
  ticket->play();
  ticket->served += net::Clock::now() - began;
}

}  // namespace wreckon::server
