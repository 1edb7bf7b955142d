#include "matches/seating.hpp"

#include <algorithm>

namespace wreckon::server {

Seating::Seating(std::vector<SeatHolder> holders)
    : holders_(std::move(holders)),
      seated_(holders_.size()),
      since_(holders_.size()),
      occupants_(holders_.size()) {}

std::optional<std::size_t> Seating::seat_of(const std::string& player) const {
  const auto held = std::ranges::find(holders_, player, &SeatHolder::player);
  if (held == holders_.end()) return std::nullopt;
  return held - holders_.begin();
}

std::vector<std::size_t> Seating::free_seats() const {
  std::vector<std::size_t> free;
  for (std::size_t seat = 0; seat < holders_.size(); ++seat) {
    if (holders_[seat].is_free()) free.push_back(seat);
  }
  return free;
}

std::optional<net::Time> Seating::absent_since(std::size_t seat) const {
  if (holders_[seat].player.empty() || seated_[seat] != nullptr) return std::nullopt;
  return since_[seat];
}

std::optional<net::Time> Seating::present_since(std::size_t seat) const {
  return seated_[seat] != nullptr ? std::optional(since_[seat]) : std::nullopt;
}

void Seating::restart_absences(net::Time now) { std::ranges::fill(since_, now); }

std::span<const protocol::Occupant> Seating::occupants() {
  if (!std::exchange(has_changed_, false)) return occupants_;
  for (std::size_t seat = 0; seat < holders_.size(); ++seat) {
    const SeatHolder& holder = holders_[seat];
    occupants_[seat] = {.player = holder.player,
                        .name = holder.name,
                        .connected = seated_[seat] != nullptr,
                        .left = holder.left,
                        .resigned = holder.resigned,
                        .reserved = holder.reserved};
  }
  return occupants_;
}

void Seating::assign(std::size_t seat, SeatHolder holder, net::Time now) {
  since_[seat] = now;
  holders_[seat] = std::move(holder);
  has_changed_ = true;
}

void Seating::add(Member& member, protocol::Viewer viewer, net::Time now) {
  members_.push_back(&member);
  member.seat = viewer;
  if (!viewer) return;
  seated_[*viewer] = &member;
  since_[*viewer] = now;
  has_changed_ = true;
}

void Seating::remove(Member& member, net::Time now) {
  std::erase(members_, &member);
  member.room = nullptr;
  member.has_snapshot = member.wants_decisions = false;
  if (const auto seat = std::exchange(member.seat, protocol::spectator)) {
    seated_[*seat] = nullptr;
    since_[*seat] = now;
    has_changed_ = true;
  }
}

}  // namespace wreckon::server
