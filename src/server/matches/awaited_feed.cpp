#include "matches/awaited_feed.hpp"

namespace wreckon::server {

void AwaitedFeed::add_listener(const Member& member) {
  if (!member.wants_awaited) return;
  has_listener_ = true;
  last_sent_.clear();
}

void AwaitedFeed::send(const Seats& seats, int turn, const PendingWritePtr& after, net::Time now) {
  constexpr std::chrono::milliseconds least_gap{50};
  if (!std::exchange(is_stale_, false) || seats.phase() == game::Phase::waiting) return;
  protocol::message::Awaited message{turn};
  for (const std::size_t seat : seats.book().awaited_seats()) {
    message.seats.push_back(protocol::seat_name(seat));
  }
  const auto text = std::make_shared<const std::string>(protocol::write_message(message));
  if (std::exchange(last_sent_, *text) == *text) return;
  next_at_ = now + least_gap;
  has_listener_ = false;
  for (Member* member : seats.seating().members()) {
    if (!member->wants_awaited || !member->has_snapshot) continue;
    has_listener_ = true;
    member->deliver({text, {}, after});
  }
}

}  // namespace wreckon::server
