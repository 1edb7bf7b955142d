#include "ledger.hpp"

#include <algorithm>
#include <utility>

#include "compression.hpp"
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

void describe_match(MatchRecord& record, const PackedCheckpoint& checkpoint) {
  if (checkpoint.listing) record.listing = *checkpoint.listing;
  for (const Content& content : checkpoint.content) {
    if (std::ranges::count(record.content, content.hash) == 0) {
      record.content.push_back(content.hash);
    }
  }
}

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
      content(std::move(checkpoint.content)) {}

Bid first_bid(std::string match, Checkpoint first, Journal::Answer<bool> answer) {
  PackedCheckpoint packed(std::move(first));
  MatchRecord record{.created_s = unix_seconds()};
  describe_match(record, packed);
  apply_change(record, std::move(packed.advanced));
  return {std::move(match), std::move(record), std::move(packed.content), true, std::move(answer)};
}

Ledger::Ledger(MatchRecords resumed, const LogExtent& log)
    : commit_{.entry = log.next_entry, .oldest_entry = log.first_entry},
      log_weight_(log.bytes + (log.next_entry - log.first_entry) * entry_weight) {
  for (auto& [id, record] : resumed) add(id, std::move(record))->restated_in = log.first_entry;
}

bool Ledger::holds(const Lease& lease) const {
  const auto found = by_id_.find(lease.match);
  return found != by_id_.end() && found->second->record.tenure == lease.tenure;
}

std::vector<Lease> Ledger::leases() const {
  std::vector<Lease> leases;
  leases.reserve(held_.size());
  for (const Held& held : held_) leases.push_back({held.id, held.record.tenure});
  return leases;
}

void Ledger::bid(Bid bid) {
  const auto held = add(bid.match, bid.record);
  held->checkpointed_in = commit_.entry;
  restate(held);
  if (bid.is_new) keep(bid.content);
  commit_.bids.push_back(std::move(bid));
}

void Ledger::note(const std::string& match, std::string bytes) {
  apply_change(by_id_.at(match)->record, Noted{bytes});
  records_.push_back({match, Noted{std::move(bytes)}});
}

void Ledger::checkpoint(const std::string& match, PackedCheckpoint checkpoint) {
  const auto held = by_id_.at(match);
  const bool archives = is_settled(match) && fills_a_chapter(match, held->record);
  const bool relists = checkpoint.listing || !checkpoint.content.empty();
  if (archives) archive_history(*held);
  apply_change(held->record, checkpoint.advanced);
  held->checkpointed_in = commit_.entry;
  if (relists) {
    describe_match(held->record, checkpoint);
    keep(std::move(checkpoint.content));
    commit_.relisted[match] = held->record;
  }
  if (archives || relists) {
    restate(held);
  } else {
    records_.push_back({match, std::move(checkpoint.advanced)});
  }
}

void Ledger::blame(const std::string& match) {
  const auto held = by_id_.at(match);
  ++held->record.crashes;
  restate(held);
}

bool Ledger::is_settled(const std::string& match) const {
  return by_id_.at(match)->checkpointed_in < commit_.entry;
}

void Ledger::close(const std::string& match, bool set_aside) {
  Held& held = *by_id_.at(match);
  archive_history(held);
  held.record.set_aside = set_aside;
  commit_.closed[match] = std::move(held.record);
  insist_on_entry();
  forget(match);
}

void Ledger::release(const std::string& match) {
  commit_.released[match] = std::move(by_id_.at(match)->record);
  insist_on_entry();
  forget(match);
}

void Ledger::forget(const std::string& match) {
  const auto held = by_id_.extract(match).mapped();
  allowances_ -= held->allowance;
  held_.erase(held);
}

void Ledger::keep(std::vector<Content> content) {
  for (Content& item : content) {
    if (std::ranges::count(commit_.content, item.hash, &Content::hash) == 0) {
      commit_.content.push_back(std::move(item));
    }
  }
}

void Ledger::renew() {
  while (!held_.empty() && held_.front().restated_in < renewed_in_) restate(held_.begin());
  renewed_in_ = commit_.entry;
  insist_on_entry();
}

Commit Ledger::cut() {
  Commit next{.entry = commit_.entry, .oldest_entry = commit_.oldest_entry};
  if (std::exchange(needs_entry_, false) || !records_.empty()) {
    shorten_log();
    commit_.records = encode(records_);
    records_.clear();
    log_weight_ += commit_.records.size() + entry_weight;
    // What this commit frees is given up by the next, when this one is known to be whole.
    next.oldest_entry = held_.empty() ? commit_.entry : held_.front().restated_in;
    ++next.entry;
  }
  return std::exchange(commit_, std::move(next));
}

Ledger::Place Ledger::add(std::string id, MatchRecord record) {
  const auto held = held_.insert(held_.end(), {std::move(id), std::move(record)});
  held->allowance = log_growth * (held->record.state.size() + chapter_bytes);
  allowances_ += held->allowance;
  by_id_.emplace(held->id, held);
  return held;
}

void Ledger::restate(Place held) {
  records_.push_back({held->id, held->record});
  held->restated_in = commit_.entry;
  held->restated_at = log_weight_;
  held_.splice(held_.end(), held_, held);
}

void Ledger::archive_history(Held& held) {
  MatchRecord& record = held.record;
  if (record.history.empty()) return;
  commit_.chapters.push_back({held.id, record.archived, std::exchange(record.history, {})});
  record.archived += commit_.chapters.back().items.size();
}

void Ledger::shorten_log() {
  for (int count = 0; count < most_restated_for_age && !held_.empty(); ++count) {
    const auto oldest = held_.begin();
    if (log_weight_ - oldest->restated_at <= least_log_weight + allowances_) return;
    if (is_settled(oldest->id)) archive_history(*oldest);
    restate(oldest);
  }
}

}  // namespace wreckon::store
