#include "nats/roster.hpp"

#include <algorithm>

#include "nats/connection.hpp"

namespace wreckon::store::nats {

Roster::Roster() : self_{unique_name(), unique_name()} { heard_[self_.mailbox] = {self_}; }

Beat Roster::self() const {
  const std::lock_guard lock(mutex_);
  return self_;
}

void Roster::set_address(Address address) {
  const std::lock_guard lock(mutex_);
  self_.address = std::move(address);
}

std::string Roster::start_afresh() {
  const std::lock_guard lock(mutex_);
  return self_.node = unique_name();
}

void Roster::begin_leaving() {
  const std::lock_guard lock(mutex_);
  self_.is_leaving = true;
}

bool Roster::hear(Beat beat) {
  const std::lock_guard lock(mutex_);
  const auto now = Clock::now();
  if (beat.mailbox == self_.mailbox) {
    if (now - heard_.at(self_.mailbox).at > doubtful_after) hearing_since_ = now;
    std::erase_if(heard_, [&](const auto& item) {
      return item.first != self_.mailbox && now - item.second.at > 2 * dead_after;
    });
  }
  const std::string mailbox = beat.mailbox;
  return heard_.insert_or_assign(mailbox, Heard{std::move(beat), now}).second;
}

bool Roster::has_been_silent(const std::string& node, Clock::duration time) const {
  const std::lock_guard lock(mutex_);
  // Beats arrive in order, so silence is measured up to this node's own last beat.
  const Clock::time_point heard_to = heard_.at(self_.mailbox).at;
  if (node == self_.node || Clock::now() - heard_to > doubtful_after) return false;
  Clock::time_point since = hearing_since_;
  for (const auto& [mailbox, heard] : heard_) {
    if (heard.beat.node == node) since = std::max(since, heard.at);
  }
  return heard_to - since >= time;
}

std::vector<Beat> Roster::live() const {
  const std::lock_guard lock(mutex_);
  std::vector<Beat> beats;
  if (!self_.is_leaving) beats.push_back(self_);
  for (const auto& [mailbox, heard] : heard_) {
    if (mailbox != self_.mailbox && is_live(heard)) beats.push_back(heard.beat);
  }
  std::ranges::sort(beats, {}, &Beat::node);
  return beats;
}

std::optional<Beat> Roster::take_lightest() {
  const std::lock_guard lock(mutex_);
  Beat* lightest = &heard_.at(self_.mailbox).beat;
  for (auto& [mailbox, heard] : heard_) {
    if (is_live(heard) && heard.beat.matches < lightest->matches) lightest = &heard.beat;
  }
  ++lightest->matches;
  return lightest->mailbox == self_.mailbox ? std::nullopt : std::optional(*lightest);
}

bool Roster::is_live(const Heard& heard) const {
  return !heard.beat.is_leaving && Clock::now() - heard.at < doubtful_after;
}

}  // namespace wreckon::store::nats
