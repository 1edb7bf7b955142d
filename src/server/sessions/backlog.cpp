#include "sessions/backlog.hpp"

#include <algorithm>

namespace wreckon::server {
namespace {

// No request is read while more than this waits for the journal.
constexpr std::size_t most_held_bytes = 64 << 10;
constexpr std::chrono::milliseconds time_to_read{2000};
// Any connection may have this much waiting, however much its owner's others have.
constexpr std::size_t free_backlog_bytes = 16 << 10;

}  // namespace

void Backlog::clear() {
  outbox_.clear();
  charge_.reset();
  must_read_by_.reset();
}

bool Backlog::add(Letter letter, std::size_t unsent) {
  // One message may be larger than the limit, so only what was already waiting counts.
  const bool is_over = unsent + outbox_.bytes() > 2 * limits_.queue_bytes + most_held_bytes;
  if (is_over || !recount(unsent, letter.size())) return false;
  outbox_.add(std::move(letter));
  return true;
}

bool Backlog::recount(std::size_t unsent, std::size_t more) {
  const std::size_t waiting = unsent + outbox_.bytes();
  const std::size_t charged = std::max(waiting + more, free_backlog_bytes) - free_backlog_bytes;
  if (charged == 0 && !charge_) return true;
  if (!charge_) charge_ = quotas_.charge(owner_);
  charge_->set({.queued_bytes = static_cast<std::int64_t>(charged)});
  return waiting <= free_backlog_bytes ||
         charge_->total().queued_bytes <= limits_.queue_bytes_per_owner();
}

bool Backlog::has_room_for_replies(std::size_t unsent) const {
  return outbox_.bytes() <= most_held_bytes && !is_far_behind(unsent);
}

bool Backlog::watch_reading(std::size_t unsent_before, std::size_t unsent, net::Time now) {
  if (!is_far_behind(unsent)) {
    must_read_by_.reset();
    return false;
  }
  if (must_read_by_ && unsent >= unsent_before) return false;
  must_read_by_ = now + time_to_read;
  return true;
}

}  // namespace wreckon::server
