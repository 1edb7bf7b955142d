#include "matches/waiting_room.hpp"

#include <algorithm>

namespace wreckon::server {

using std::chrono::microseconds;
using std::chrono::milliseconds;

namespace {

// A client that quick play has given a seat needs only to follow a redirect.
constexpr int longest_redirect_ms = 10'000;

}  // namespace

WaitingRoom::WaitingRoom(const Header& header, const TimeOuts& time_outs, const Seating& seating,
                         net::Time now, std::int64_t unix_time_us)
    : header_(header), time_outs_(time_outs), seating_(seating) {
  if (header.has_player_as_creator()) creator_absent_since_ = now;
  if (!header.start_after_ms) return;
  const microseconds wait = milliseconds(*header.start_after_ms);
  const microseconds waited(unix_time_us - header.created_us);
  start_time_ = now + wait - std::clamp(waited, microseconds(0), wait);
}

bool WaitingRoom::is_complete() const {
  return std::ranges::none_of(seating_.holders(),
                              [](const SeatHolder& seat) { return seat.is_free() || seat.left; });
}

std::optional<std::string> WaitingRoom::starter() const {
  const std::vector<SeatHolder>& holders = seating_.holders();
  if (header_.is_quick_play()) {
    // No stranger may cut short another's wait for a full table.
    if (seating_.free_seats().size() + 1 != holders.size()) return std::nullopt;
  } else if (!header_.has_player_as_creator()) {
    return std::nullopt;
  } else if (!creator_is_gone_) {
    return header_.creator;
  }
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    if (seating_.member_in(seat) != nullptr) return holders[seat].player;
  }
  return std::nullopt;
}

void WaitingRoom::allow_for_return(net::Time now) {
  if (creator_absent_since_) creator_absent_since_ = now;
  if (!start_time_) return;
  const int return_ms = std::min(*header_.start_after_ms, time_outs_.vanished_ms);
  start_time_ = std::max(*start_time_, now + milliseconds(return_ms));
}

Due WaitingRoom::creator_gone_due() const {
  if (!creator_absent_since_) return std::nullopt;
  return *creator_absent_since_ +
         milliseconds(header_.is_slow() ? header_.deadline_ms : time_outs_.vanished_ms);
}

Due WaitingRoom::release_due(std::size_t seat) const {
  const SeatHolder& holder = seating_.holders()[seat];
  const std::optional<net::Time> since = seating_.absent_since(seat);
  if (!since || (holder.left && holder.reserved)) return std::nullopt;
  if (holder.left && header_.is_quick_play()) {
    return *since + milliseconds(std::min(time_outs_.vanished_ms, longest_redirect_ms));
  }
  if (header_.is_slow()) return std::nullopt;
  // Those who are asked to a rematch may be looking at the result for as long as it is kept.
  return *since +
         milliseconds(std::max(time_outs_.vanished_ms, holder.left ? time_outs_.finished_ms : 0));
}

Due WaitingRoom::start_due() const {
  const bool expects_someone =
      header_.is_quick_play() && std::ranges::any_of(seating_.holders(), &SeatHolder::left);
  return expects_someone ? std::nullopt : start_time_;
}

}  // namespace wreckon::server
