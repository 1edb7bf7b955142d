#include "matches/seating.hpp"

#include <algorithm>

#include "sessions/session.hpp"

namespace wreckon::server {

Seating::Seating(std::vector<SeatHolder> holders)
    : holders_(std::move(holders)), seated_(holders_.size()), occupants_(holders_.size()) {
  for (std::size_t seat = 0; seat < holders_.size(); ++seat) refresh(seat);
}

std::optional<std::size_t> Seating::seat_of(const std::string& player) const {
  const auto held = std::ranges::find(holders_, player, &SeatHolder::player);
  if (held == holders_.end()) return std::nullopt;
  return held - holders_.begin();
}

std::vector<std::size_t> Seating::free_seats() const {
  std::vector<std::size_t> free;
  for (std::size_t seat = 0; seat < holders_.size(); ++seat) {
    if (holders_[seat].player.empty()) free.push_back(seat);
  }
  return free;
}

void Seating::assign(std::size_t seat, SeatHolder holder) {
  holders_[seat] = std::move(holder);
  refresh(seat);
}

void Seating::add(Session& session, protocol::Viewer viewer) {
  members_.push_back(&session);
  session.seat = viewer;
  if (!viewer) return;
  seated_[*viewer] = &session;
  refresh(*viewer);
}

void Seating::remove(Session& session) {
  std::erase(members_, &session);
  if (const auto seat = std::exchange(session.seat, protocol::spectator)) {
    seated_[*seat] = nullptr;
    refresh(*seat);
  }
}

void Seating::refresh(std::size_t seat) {
  occupants_[seat] = {holders_[seat].player, holders_[seat].name, seated_[seat] != nullptr};
}

}  // namespace wreckon::server
