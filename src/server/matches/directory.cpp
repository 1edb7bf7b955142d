#include "matches/directory.hpp"

#include <algorithm>

#include "wreckon/core/codec.hpp"

namespace wreckon::server {

bool Row::seats(const std::string& player) const {
  return std::ranges::find(seated, player) != seated.end();
}

std::vector<std::string> Row::names() const {
  std::set<std::string> all(seated.begin(), seated.end());
  all.insert(left.begin(), left.end());
  all.insert({creator, owner});
  all.erase("");
  return {all.begin(), all.end()};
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
          .invitation = header.invitation,
          .owner = header.owner,
          .created_us = header.created_us};
  for (const SeatHolder& seat : seats) {
    if (!seat.player.empty()) (seat.left ? row.left : row.seated).push_back(seat.player);
    if (seat.player.empty() && match.phase() == game::Phase::waiting) ++row.summary.open_seats;
  }
  return row;
}

store::Listing listing_of(const Row& row) {
  return {encode(row), row.names(), !row.invitation.empty()};
}

std::vector<Row> merge_rows(std::vector<Row> own, const std::vector<store::ListedMatch>& fleet) {
  for (const store::ListedMatch& listed : fleet) own.push_back(decode<Row>(listed.listing.summary));
  std::ranges::stable_sort(own, {}, &Row::id);
  own.erase(std::ranges::unique(own, {}, &Row::id).begin(), own.end());
  return own;
}

Directory::Entry* Directory::find(const store::Lease& lease) {
  const auto found = entries_.find(lease.match);
  return found != entries_.end() && found->second.tenure == lease.tenure ? &found->second : nullptr;
}

void Directory::index(const Row& row, int change) {
  counts_[row.summary.phase] += change;
  const auto note = [&](const std::string& name, bool counts) {
    Involvement& involvement = by_name_[name];
    if (counts && !row.is_finished()) involvement.unfinished += change;
    if (change > 0) return void(involvement.matches.insert(row.summary.match));
    involvement.matches.erase(row.summary.match);
    if (involvement.matches.empty()) by_name_.erase(name);
  };
  for (const std::string& player : row.seated) {
    if (player != row.creator) note(player, true);
  }
  for (const std::string& player : row.left) {
    if (player != row.creator) note(player, false);
  }
  note(row.creator, true);
  note(row.owner, false);
}

void Directory::add(const store::Lease& lease, Row row, std::size_t worker) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = entries_.try_emplace(lease.match);
  if (!is_new) index(entry->second.row, -1);
  index(row, 1);
  protocol::MatchSummary confirmed = row.summary;
  entry->second = {std::move(row), std::move(confirmed), lease.tenure, worker};
}

void Directory::update(const store::Lease& lease, Row row) {
  const std::scoped_lock lock(mutex_);
  Entry* const entry = find(lease);
  if (entry == nullptr) return;
  index(entry->row, -1);
  entry->row = std::move(row);
  index(entry->row, 1);
}

void Directory::confirm(const store::Lease& lease, int turn,
                        const std::optional<protocol::MatchSummary>& summary) {
  const std::scoped_lock lock(mutex_);
  Entry* const entry = find(lease);
  if (entry == nullptr) return;
  if (summary) entry->confirmed = *summary;
  entry->confirmed.turn = turn;
}

void Directory::erase(const store::Lease& lease) {
  const std::scoped_lock lock(mutex_);
  const Entry* const entry = find(lease);
  if (entry == nullptr) return;
  index(entry->row, -1);
  entries_.erase(lease.match);
}

std::optional<std::size_t> Directory::worker_of(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  return found == entries_.end() ? std::nullopt : std::optional(found->second.worker);
}

std::vector<Row> Directory::page(const std::string& after, std::size_t most,
                                 bool with_private) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Row> rows;
  for (auto at = entries_.upper_bound(after); at != entries_.end() && rows.size() < most; ++at) {
    if (!with_private && !at->second.row.invitation.empty()) continue;
    rows.emplace_back(at->second.row).summary = at->second.confirmed;
  }
  return rows;
}

std::vector<Row> Directory::named(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Row> rows;
  if (const auto found = by_name_.find(name); found != by_name_.end()) {
    for (const std::string& id : found->second.matches) rows.push_back(entries_.at(id).row);
  }
  return rows;
}

int Directory::unfinished_of_player(const std::string& player) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_name_.find(player);
  return found == by_name_.end() ? 0 : found->second.unfinished;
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
