#include "matches/directory.hpp"

#include <algorithm>

#include "wreckon/core/codec.hpp"
#include "wreckon/store/damage.hpp"

namespace wreckon::server {

bool Row::seats(const std::string& player) const {
  return std::ranges::find(seated, player) != seated.end();
}

bool Row::was_left_by(const std::string& player) const {
  return std::ranges::find(left, player) != left.end();
}

std::vector<std::string> Row::names() const {
  std::set<std::string> all(seated.begin(), seated.end());
  all.insert(left.begin(), left.end());
  all.insert({creator, owner});
  if (summary.quick_play && summary.open_seats > 0)
    all.insert(quick_play_name(*summary.quick_play));
  all.erase("");
  return {all.begin(), all.end()};
}

std::string team_of_seat(const game::Match& match, std::size_t seat) {
  return match.team_name(match.world().find(match.seats()[seat].cars.front())->team);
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
                      .spectators = header.spectators,
                      .deadline_ms = header.deadline_ms},
          .creator = header.creator,
          .invitation = header.invitation,
          .owner = header.owner,
          .created_us = header.created_us};
  if (header.is_quick_play()) row.summary.quick_play = header.quick_play;
  const bool is_waiting = match.phase() == game::Phase::waiting;
  std::set<std::string> open_teams;
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    const SeatHolder& holder = seats[seat];
    const bool is_seated = holder.is_playing() || (is_waiting && holder.reserved);
    if (!holder.player.empty()) (is_seated ? row.seated : row.left).push_back(holder.player);
    if (!is_waiting || !holder.is_free()) continue;
    if (row.summary.open_seats++ == 0) row.summary.loadout_rules = match.loadout_rules(seat);
    open_teams.insert(team_of_seat(match, seat));
  }
  // With more, it is each for themselves, and there is nothing to choose.
  constexpr std::size_t most_teams_listed = 16;
  if (!open_teams.empty() && open_teams.size() <= most_teams_listed)
    row.summary.teams.emplace(open_teams.begin(), open_teams.end());
  return row;
}

store::Listing listing_of(const Row& row) {
  return {encode(row), row.names(), !row.invitation.empty()};
}

std::vector<Row> merge_rows(std::vector<Row> own, const std::vector<store::ListedMatch>& fleet) {
  for (const store::ListedMatch& listed : fleet) {
    if (auto row = store::unless_damaged(decode<Row>, listed.listing.summary))
      own.push_back(std::move(*row));
  }
  std::ranges::stable_sort(own, {}, &Row::id);
  own.erase(std::ranges::unique(own, {}, &Row::id).begin(), own.end());
  return own;
}

Row Directory::Entry::as_listed(Row listed) const {
  listed.summary = confirmed->summary;
  listed.summary.turn = confirmed_turn;
  return listed;
}

Directory::Entry* Directory::find(const store::Lease& lease) {
  const auto found = entries_.find(lease.match);
  return found != entries_.end() && found->second.tenure == lease.tenure ? &found->second : nullptr;
}

void Directory::index(const Row& row, int change) {
  counts_[row.summary.phase] += change;
  for (const std::string& name : row.names()) {
    Involvement& involvement = by_name_[name];
    if (!row.is_finished() && (name == row.creator || row.seats(name)))
      involvement.unfinished += change;
    if (change > 0) {
      involvement.matches.insert(row.id());
    } else {
      involvement.matches.erase(row.id());
      if (involvement.matches.empty()) by_name_.erase(name);
    }
  }
}

void Directory::add(const store::Lease& lease, Row row, std::size_t worker) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = entries_.try_emplace(lease.match);
  if (!is_new) index(*entry->second.row, -1);
  const RowPtr added = std::make_shared<const Row>(std::move(row));
  index(*added, 1);
  entry->second = {added, added, added->summary.turn, lease.tenure, worker};
}

void Directory::update(const store::Lease& lease, RowPtr row) {
  const std::scoped_lock lock(mutex_);
  Entry* const entry = find(lease);
  if (entry == nullptr) return;
  index(*entry->row, -1);
  entry->row = std::move(row);
  index(*entry->row, 1);
}

void Directory::confirm(const store::Lease& lease, int turn, const RowPtr& row) {
  const std::scoped_lock lock(mutex_);
  Entry* const entry = find(lease);
  if (entry == nullptr) return;
  if (row) entry->confirmed = row;
  entry->confirmed_turn = turn;
}

void Directory::erase(const store::Lease& lease) {
  const std::scoped_lock lock(mutex_);
  const Entry* const entry = find(lease);
  if (entry == nullptr) return;
  index(*entry->row, -1);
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
    const Entry& entry = at->second;
    if (with_private || entry.row->invitation.empty()) rows.push_back(entry.as_listed(*entry.row));
  }
  return rows;
}

std::vector<Row> Directory::named(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Row> rows;
  if (const auto found = by_name_.find(name); found != by_name_.end()) {
    for (const std::string_view id : found->second.matches) {
      rows.push_back(*entries_.find(id)->second.row);
    }
  }
  return rows;
}

std::vector<Row> Directory::confirmed_named(const std::string& name) const {
  std::vector<Row> rows;
  for (const Row& row : named(name)) {
    std::optional<Row> durable = confirmed(row.id());
    if (durable) rows.push_back(std::move(*durable));
  }
  return rows;
}

std::optional<Row> Directory::confirmed(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return std::nullopt;
  return found->second.as_listed(*found->second.confirmed);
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
