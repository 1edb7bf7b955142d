#include "node/ledger.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "compression.hpp"
#include "tables/tables.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store {
namespace {

// History waits in memory until it fills a chapter.
constexpr std::size_t chapter_bytes = 8 * 1024;
// Reading an entry back costs about as much as this many more bytes would.
constexpr std::uint64_t entry_weight = 2 * 1024;
// The log may weigh this much, plus a few times what it would take to restate every match.
constexpr std::uint64_t least_log_weight = 2 * 1024 * 1024;
constexpr std::uint64_t log_growth = 6;
constexpr int most_restated_for_age = 32;  // in one commit, so that none is slow
constexpr std::uint64_t least_history_limit = 16 << 20;

/// First chapters differ in length, so that matches that began together are not archived together.
bool fills_a_chapter(const std::string& match, const MatchRecord& record) {
  std::size_t bytes = record.archived == 0 ? name_hash(match) % chapter_bytes : 0;
  for (const std::string& item : record.history) bytes += item.size();
  return bytes >= chapter_bytes;
}

}  // namespace

PackedCheckpoint::PackedCheckpoint(Checkpoint checkpoint)
    : advanced{compress(checkpoint.state, Effort::brief),
               checkpoint.history.empty() ? "" : compress(checkpoint.history, Effort::lasting)},
      listing(std::move(checkpoint.listing)),
      content(std::move(checkpoint.content)),
      reports(std::move(checkpoint.reports)) {}

void apply_change(MatchRecord& match, const PackedCheckpoint& checkpoint) {
  apply_change(match, checkpoint.advanced);
  if (checkpoint.listing) match.listing = *checkpoint.listing;
  for (const Content& content : checkpoint.content) {
    if (std::ranges::count(match.content, content.hash) == 0) match.content.push_back(content.hash);
  }
}

Ledger::Ledger(const Retention& retention)
    : history_limit_(std::max(retention.closed_match_bytes, least_history_limit)) {}

bool Ledger::holds(const Lease& lease) const {
  const auto found = by_id_.find(lease.match);
  return found != by_id_.end() && found->second->record.tenure == lease.tenure;
}

std::vector<Lease> Ledger::leases() const {
  std::vector<Lease> leases;
  for (const auto* list : {&unchanged_, &logged_}) {
    for (const Held& held : *list) leases.push_back({held.id, held.record.tenure});
  }
  return leases;
}

void Ledger::add(std::string match, MatchRecord record) {
  history_bytes_ += record.history_bytes;
  history_bytes_by_owner_[record.owner] += record.history_bytes;
  const auto held = unchanged_.insert(unchanged_.end(), {std::move(match), std::move(record)});
  by_id_.emplace(held->id, held);
}

void Ledger::note(const std::string& match, std::string bytes) {
  const auto held = by_id_.at(match);
  apply_change(held->record, Noted{bytes});
  if (held->restated_in == 0) return restate(held);
  records_.push_back({match, Noted{std::move(bytes)}});
}

void Ledger::checkpoint(const std::string& match, PackedCheckpoint& checkpoint) {
  const auto held = by_id_.at(match);
  const bool was_cut_short = held->record.is_cut_short;
  admit_history(*held, checkpoint.advanced.history);
  apply_change(held->record, checkpoint);
  const bool archives = fills_a_chapter(match, held->record);
  if (archives) archive_history(*held);
  if (archives || held->restated_in == 0 || checkpoint.listing || !checkpoint.content.empty() ||
      held->record.is_cut_short != was_cut_short) {
    return restate(held);
  }
  records_.push_back({match, std::move(checkpoint.advanced)});
}

void Ledger::blame(const std::string& match) {
  const auto held = by_id_.at(match);
  ++held->record.crashes;
  restate(held);
}

MatchRecord Ledger::remove(const std::string& match) {
  const auto held = by_id_.extract(match).mapped();
  archive_history(*held);
  records_.push_back({match, Left{}});
  MatchRecord record = std::move(held->record);
  allowances_ -= held->allowance;
  (held->restated_in == 0 ? unchanged_ : logged_).erase(held);
  history_bytes_ -= record.history_bytes;
  std::uint64_t& owned = history_bytes_by_owner_[record.owner];
  owned -= record.history_bytes;
  if (owned == 0) history_bytes_by_owner_.erase(record.owner);
  return record;
}

LogEntry Ledger::cut() {
  if (!records_.empty() && !logged_.empty()) {
    shorten_log();
    entry_.records = encode(records_);
    log_weight_ += entry_.records.size() + entry_weight;
  }
  records_.clear();
  const std::int64_t oldest = logged_.empty() ? entry_.number : logged_.front().restated_in;
  entry_.needless_until = oldest;
  return std::exchange(entry_, {.number = entry_.number + 1, .needless_from = oldest});
}

// So that open matches cannot fill the disk. Owners within their share get a second limit's room.
void Ledger::admit_history(Held& held, std::string& addition) {
  MatchRecord& record = held.record;
  if (addition.empty()) return;
  std::uint64_t& owned = history_bytes_by_owner_[record.owner];
  const std::uint64_t limit = history_limit_ * (owned > fair_share_of(history_limit_) ? 1 : 2);
  if (history_bytes_ > limit && !std::exchange(record.is_cut_short, true)) {
    spdlog::warn("open matches have outgrown --keep-mb, so the replay of match {} ends here",
                 held.id);
  }
  if (record.is_cut_short) addition.clear();
  history_bytes_ += addition.size();
  owned += addition.size();
}

void Ledger::restate(Place held) {
  records_.push_back({held->id, held->record});
  logged_.splice(logged_.end(), held->restated_in == 0 ? unchanged_ : logged_, held);
  held->restated_in = entry_.number;
  held->restated_at = log_weight_;
  allowances_ -= held->allowance;
  held->allowance = log_growth * (held->record.state.size() + chapter_bytes);
  allowances_ += held->allowance;
}

void Ledger::archive_history(Held& held) {
  MatchRecord& record = held.record;
  if (record.history.empty()) return;
  entry_.chapters.push_back({held.id, record.archived, std::exchange(record.history, {})});
  record.archived += entry_.chapters.back().items.size();
}

void Ledger::shorten_log() {
  for (int count = 0; count < most_restated_for_age; ++count) {
    const auto oldest = logged_.begin();
    if (log_weight_ - oldest->restated_at <= least_log_weight + allowances_) return;
    archive_history(*oldest);
    restate(oldest);
  }
}

}  // namespace wreckon::store
