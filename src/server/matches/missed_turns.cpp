#include "matches/missed_turns.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace wreckon::server {
namespace {

// They are part of every checkpoint.
constexpr std::size_t most_missed_bytes = 1 << 20;
constexpr std::size_t most_missed_bytes_per_seat = 256 << 10;

std::size_t bytes_of(const MissedTurn& turn) { return turn.snapshot.size() + turn.turn.size(); }

}  // namespace

bool MissedTurns::fit(std::size_t seats, std::size_t cars) {
  constexpr std::size_t usual_bytes_per_car = 512;
  return seats * cars * usual_bytes_per_car <= most_missed_bytes;
}

void MissedTurns::add(std::vector<MissedTurn> latest, std::span<const std::size_t> just_back) {
  std::map<std::size_t, std::size_t> bytes_by_seat;
  for (const std::size_t seat : just_back) bytes_by_seat[seat] = 0;
  for (const MissedTurn& turn : latest) bytes_by_seat[turn.seat] = bytes_of(turn);
  const std::size_t seats = std::max<std::size_t>(bytes_by_seat.size(), 1);
  const std::size_t share = std::min(most_missed_bytes_per_seat, most_missed_bytes / seats);
  for (const std::size_t seat : std::exchange(read_, {})) bytes_by_seat.erase(seat);
  // Newest first, so that the oldest are the ones to go.
  for (MissedTurn& turn : std::views::reverse(turns_)) {
    const auto kept = bytes_by_seat.find(turn.seat);
    if (kept == bytes_by_seat.end()) continue;
    kept->second += bytes_of(turn);
    if (kept->second <= share) latest.push_back(std::move(turn));
  }
  std::ranges::reverse(latest);
  turns_ = std::move(latest);
}

std::size_t MissedTurns::count(std::size_t seat) const {
  return std::ranges::count(turns_, seat, &MissedTurn::seat);
}

std::vector<std::string_view> MissedTurns::read(std::size_t seat) {
  read_.insert(seat);
  std::vector<std::string_view> messages;
  for (const MissedTurn& turn : turns_) {
    if (turn.seat == seat) messages.insert(messages.end(), {turn.snapshot, turn.turn});
  }
  return messages;
}

bool MissedTurns::has_unread() const {
  return std::ranges::any_of(turns_,
                             [&](const MissedTurn& turn) { return !read_.contains(turn.seat); });
}

std::size_t MissedTurns::bytes() const {
  std::size_t total = 0;
  for (const MissedTurn& turn : turns_) total += bytes_of(turn);
  return total;
}

}  // namespace wreckon::server
