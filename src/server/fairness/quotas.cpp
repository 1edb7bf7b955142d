#include "fairness/quotas.hpp"

#include <fmt/format.h>

#include "wreckon/core/refusal.hpp"

namespace wreckon::server {

Charge& Charge::operator=(Charge&& other) noexcept {
  std::swap(totals_, other.totals_);
  std::swap(own_, other.own_);
  return *this;
}

Charge::~Charge() {
  if (totals_) set({});
}

void Charge::set(const Usage& usage) {
  if (usage == own_) return;
  const auto add = [](auto& total, auto change) {
    if (change != 0) total += change;
  };
  add(totals_->matches, usage.matches - own_.matches);
  add(*totals_->everyones_matches, usage.matches - own_.matches);
  add(totals_->match_bytes, usage.match_bytes - own_.match_bytes);
  add(totals_->queued_bytes, usage.queued_bytes - own_.queued_bytes);
  own_ = usage;
}

Usage Charge::total() const {
  return {totals_->matches, totals_->match_bytes, totals_->queued_bytes};
}

Charge Quotas::charge(const Owner& owner) {
  const std::scoped_lock lock(mutex_);
  return charge_locked(owner);
}

Charge Quotas::charge_locked(const Owner& owner) {
  totals_sweeper_.sweep(totals_);
  std::weak_ptr<Charge::Totals>& known = totals_[owner];
  if (auto totals = known.lock()) return Charge(std::move(totals));
  auto totals = std::make_shared<Charge::Totals>();
  totals->everyones_matches = matches_;
  known = totals;
  return Charge(std::move(totals));
}

void Quotas::require_room(const Usage& held, std::int64_t bytes) const {
  if (held.matches >= limits_.matches_per_owner) {
    throw Refusal("too_many_matches",
                  fmt::format("an account or an address may have created {} unfinished matches",
                              limits_.matches_per_owner));
  }
  // A first match is bounded by the limit on cars alone.
  if (held.match_bytes > 0 && held.match_bytes + bytes > limits_.match_bytes_per_owner()) {
    throw Refusal("too_many_matches",
                  fmt::format("the matches of an account or an address may take {} MiB; finish "
                              "some, or ask for fewer cars",
                              limits_.match_mib_per_owner));
  }
}

Charge Quotas::reserve_match(const Owner& owner, std::int64_t bytes) {
  // So that a few owners cannot shut out the rest, the last slots are for those who have few.
  constexpr int few_matches = 4;
  const int kept_slots = limits_.matches / 10;
  const std::scoped_lock lock(mutex_);
  Charge reserved = charge_locked(owner);
  const Usage held = owner == no_owner ? Usage{} : reserved.total();
  require_room(held, bytes);
  if (*matches_ >= limits_.matches - (held.matches < few_matches ? 0 : kept_slots)) {
    throw Refusal("server_full", fmt::format("this server is at or near its limit of {} matches",
                                             limits_.matches));
  }
  reserved.set({.matches = 1, .match_bytes = bytes});
  return reserved;
}

void Quotas::admit_guest(const net::Peer& peer, net::Time now) {
  constexpr double hour_s = 3600;
  if (peer.is_local()) return;
  const double most = limits_.guests_per_address;
  const std::scoped_lock lock(mutex_);
  guests_sweeper_.sweep(guests_, [now](RateLimit& rate) { return rate.is_full(now); });
  if (guests_.try_emplace(peer.network(), most / hour_s, most, now).first->second.admit(now))
    return;
  throw Refusal(
      "rate_limited",
      fmt::format("an address may have {} new guests an hour; come back with a \"token\"", most));
}

}  // namespace wreckon::server
