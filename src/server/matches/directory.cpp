#include "matches/directory.hpp"

#include <algorithm>

#include "wreckon/core/codec.hpp"

namespace wreckon::server {

bool Row::seats(const std::string& player) const {
  return std::ranges::find(seated, player) != seated.end();
}

std::vector<std::string> Row::players() const {
  std::vector<std::string> all = seated;
  if (!seats(creator)) all.push_back(creator);
  return all;
}

Row row_of(const std::string& id, const Header& header, const game::Match& match,
           const std::vector<SeatHolder>& seats) {
  Row row{.summary = {.match = id,
                      .map = match.atlas()->map().name,
                      .mode = *match.setup().mode,
                      .phase = match.phase(),
                      .turn = match.turn(),
                      .cars = *match.setup().cars,
                      .players = static_cast<int>(seats.size()),
                      .spectators = header.spectators},
          .creator = header.creator,
          .invitation = header.invitation};
  for (const SeatHolder& seat : seats) {
    if (seat.is_playing()) row.seated.push_back(seat.player);
    if (seat.player.empty() && match.phase() == game::Phase::waiting) ++row.summary.open_seats;
  }
  return row;
}

store::Listing listing_of(const Row& row) {
  return {encode(row), row.players(), !row.invitation.empty()};
}

void Directory::index(const Row& row) {
  ++counts_[row.summary.phase];
  for (const std::string& player : row.players()) {
    Involvement& involvement = by_player_[player];
    involvement.matches.insert(row.summary.match);
    if (!row.is_finished()) ++involvement.unfinished;
  }
}

void Directory::unindex(const Row& row) {
  --counts_[row.summary.phase];
  for (const std::string& player : row.players()) {
    Involvement& involvement = by_player_[player];
    involvement.matches.erase(row.summary.match);
    if (!row.is_finished()) --involvement.unfinished;
    if (involvement.matches.empty()) by_player_.erase(player);
  }
}

void Directory::put(Row row, Worker& worker) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[row.summary.match];
  if (entry.worker != nullptr) unindex(entry.row);
  entry = {std::move(row), &worker};
  index(entry.row);
}

void Directory::set_turn(const std::string& id, int turn) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end()) {
    found->second.row.summary.turn = turn;
  }
}

void Directory::erase(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return;
  unindex(found->second.row);
  entries_.erase(found);
}

Worker* Directory::worker_of(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : found->second.worker;
}

std::vector<Row> Directory::page(const std::string& after, std::size_t most,
                                 bool with_private) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Row> rows;
  for (auto at = entries_.upper_bound(after); at != entries_.end() && rows.size() < most; ++at) {
    if (with_private || at->second.row.invitation.empty()) rows.push_back(at->second.row);
  }
  return rows;
}

std::vector<Row> Directory::of_player(const std::string& player) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Row> rows;
  if (const auto found = by_player_.find(player); found != by_player_.end()) {
    for (const std::string& id : found->second.matches) rows.push_back(entries_.at(id).row);
  }
  return rows;
}

int Directory::unfinished_of_player(const std::string& player) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_player_.find(player);
  return found == by_player_.end() ? 0 : found->second.unfinished;
}

EnumArray<game::Phase, int> Directory::counts() const {
  const std::scoped_lock lock(mutex_);
  return counts_;
}

void Directory::set_alias(const std::string& alias, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  aliases_[alias] = id;
}

std::string Directory::resolve(const std::string& alias_or_id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = aliases_.find(alias_or_id);
  return found == aliases_.end() ? alias_or_id : found->second;
}

}  // namespace wreckon::server
