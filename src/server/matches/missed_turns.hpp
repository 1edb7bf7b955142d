#pragma once

#include <set>
#include <span>
#include <vector>

#include "wreckon/server/records.hpp"

namespace wreckon::server {

/// The latest turns that were played while a seat's player was away, as that seat saw them.
class MissedTurns {
 public:
  explicit MissedTurns(std::vector<MissedTurn> turns = {}) : turns_(std::move(turns)) {}

  /// False if one turn for each of so many seats would be more than a match may keep.
  static bool fit(std::size_t seats, std::size_t cars);
  /// Adds one turn for each seat that missed it, in order of seat. What was kept for other seats
  /// goes, unless their players are `just_back` and have yet to read it.
  void add(std::vector<MissedTurn> latest, std::span<const std::size_t> just_back);

  std::size_t count(std::size_t seat) const;
  /// Each snapshot and turn, oldest first. They can be read again until the next turn is played.
  std::vector<std::string_view> read(std::size_t seat);
  bool has_unread() const;

  const std::vector<MissedTurn>& all() const { return turns_; }
  std::size_t bytes() const;

 private:
  std::vector<MissedTurn> turns_;  ///< oldest first
  std::set<std::size_t> read_;
};

}  // namespace wreckon::server
