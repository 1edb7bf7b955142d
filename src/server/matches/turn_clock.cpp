#include "matches/turn_clock.hpp"

#include <algorithm>

namespace wreckon::server {

using std::chrono::microseconds;
using std::chrono::milliseconds;

TurnClock::TurnClock(const Header& header, int least_pace_ms)
    : deadline_(header.deadline_ms), pace_(header.pace_ms), least_pace_(least_pace_ms) {}

void TurnClock::restart(net::Time now) {
  restarted_at_ = now;
  opened_at_.reset();
  was_extended_ = false;
  if (owes_turn()) playback_ = Playback::pause;
}

SavedClock TurnClock::save(net::Time now, std::int64_t unix_time_us) const {
  return {unix_time_us - (now - opened_at_.value_or(restarted_at_)) / microseconds(1),
          was_extended_, is_stopped()};
}

bool TurnClock::restore(const SavedClock& saved, net::Time now, std::int64_t unix_time_us) {
  const microseconds elapsed(unix_time_us - saved.started_us);
  const bool is_known = saved.started_us != 0 && elapsed >= microseconds(0);
  restart(is_known ? now - std::min<microseconds>(elapsed, std::max(deadline_, pace_)) : now);
  open(restarted_at_);
  was_extended_ = saved.was_extended;
  playback_ = saved.is_stopped ? Playback::pause : Playback::play;
  return is_known;
}

void TurnClock::skip(net::Duration pause, net::Time now) {
  if (opened_at_) opened_at_ = std::min(*opened_at_ + pause, now);
}

bool TurnClock::allow_for_return(net::Time now) {
  constexpr milliseconds time_to_return{60'000};
  const net::Time earliest_opening = now + std::min(deadline_, time_to_return) - deadline_;
  if (was_extended_ || deadline_.count() == 0 || !opened_at_ || *opened_at_ >= earliest_opening) {
    return false;
  }
  opened_at_ = earliest_opening;
  was_extended_ = true;
  return true;
}

std::optional<net::Time> TurnClock::due(OrderBook::Wait wait) const {
  if (!opened_at_ || playback_ == Playback::pause) return std::nullopt;
  const net::Time earliest = restarted_at_ + least_pace_;
  if (owes_turn()) return earliest;
  switch (wait) {
    case OrderBook::Wait::for_players:
      if (deadline_.count() == 0) return std::nullopt;
      return std::max(*opened_at_ + deadline_, earliest);
    case OrderBook::Wait::for_pace:
      return std::max(restarted_at_ + pace_, earliest);
    case OrderBook::Wait::for_nothing:
      break;
  }
  return earliest;
}

std::optional<int> TurnClock::remaining_ms(net::Time now) const {
  if (deadline_.count() == 0) return std::nullopt;
  const auto spent = duration_cast<milliseconds>(now - opened_at_.value_or(now));
  return static_cast<int>(std::max(deadline_ - spent, milliseconds(0)).count());
}

}  // namespace wreckon::server
