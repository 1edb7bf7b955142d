#pragma once

#include <list>
#include <unordered_map>

#include "records.hpp"

namespace wreckon::store {

/// A checkpoint whose state and history have been compressed.
struct PackedCheckpoint {
  explicit PackedCheckpoint(Checkpoint checkpoint);

  Advanced advanced;
  std::optional<Listing> listing;
  std::vector<Content> content;
  std::vector<Report> reports;
};

void apply_change(MatchRecord& match, const PackedCheckpoint& checkpoint);

/// The matches that a node holds in one epoch, and the log entry that their changes are making. It
/// keeps the log short by restating the matches whose records lie furthest back.
class Ledger {
 public:
  explicit Ledger(const Retention& retention);

  bool holds(const std::string& match) const { return by_id_.contains(match); }
  bool holds(const Lease& lease) const;
  std::vector<Lease> leases() const;
  std::size_t size() const { return by_id_.size(); }

  /// Takes a match whose row holds this record.
  void add(std::string match, MatchRecord record);

  // Each of these takes a match that is held.
  const MatchRecord& record(const std::string& match) const { return by_id_.at(match)->record; }
  void note(const std::string& match, std::string bytes);
  void checkpoint(const std::string& match, PackedCheckpoint& checkpoint);
  void blame(const std::string& match);
  /// Archives its history, and returns the rest of it for its row.
  MatchRecord remove(const std::string& match);

  /// Ends the entry, which must be durable before the next is cut.
  LogEntry cut();

 private:
  struct Held {
    std::string id;
    MatchRecord record;
    std::int64_t restated_in = 0;   ///< an entry, or 0 if the log does not have the match yet
    std::uint64_t restated_at = 0;  ///< the log's weight then
    std::uint64_t allowance = 0;    ///< its share of the log's length
  };
  using Place = std::list<Held>::iterator;

  void admit_history(Held& held, std::string& addition);
  void restate(Place held);
  void archive_history(Held& held);
  void shorten_log();

  std::list<Held> logged_;  ///< in the order in which they were last restated
  std::list<Held> unchanged_;
  std::unordered_map<std::string_view, Place> by_id_;
  std::vector<LogRecord> records_;
  LogEntry entry_;
  std::uint64_t log_weight_ = 0;  ///< of all entries ever written
  std::uint64_t allowances_ = 0;

  std::uint64_t history_limit_;
  std::uint64_t history_bytes_ = 0;
  std::unordered_map<std::string, std::uint64_t> history_bytes_by_owner_;
};

}  // namespace wreckon::store
