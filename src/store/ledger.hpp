#pragma once

#include <list>

#include "commit.hpp"

namespace wreckon::store {

/// Where a stored log begins and ends.
struct LogExtent {
  std::uint64_t first_entry = 1;
  std::uint64_t next_entry = 1;
  std::uint64_t bytes = 0;
};

/// A checkpoint whose state and history have been compressed.
struct PackedCheckpoint {
  explicit PackedCheckpoint(Checkpoint checkpoint);

  Advanced advanced;
  std::optional<Listing> listing;
  std::vector<Content> content;
};

/// The matches that a node holds, and the commit that their changes are making. It keeps the log
/// short by restating the matches whose records lie furthest back.
class Ledger {
 public:
  explicit Ledger(MatchRecords resumed = {}, const LogExtent& log = {});

  bool holds(const std::string& match) const { return by_id_.contains(match); }
  bool holds(const Lease& lease) const;
  std::vector<Lease> leases() const;
  std::size_t size() const { return held_.size(); }

  void bid(Bid bid);

  // Each of these takes a match that is held.
  const MatchRecord& record(const std::string& match) const { return by_id_.at(match)->record; }
  void note(const std::string& match, std::string bytes);
  void checkpoint(const std::string& match, PackedCheckpoint checkpoint);
  void blame(const std::string& match);
  /// Whether its last checkpoint is in an earlier commit, as `close` needs.
  bool is_settled(const std::string& match) const;
  void close(const std::string& match, bool set_aside);
  void release(const std::string& match);
  void forget(const std::string& match);

  void keep(std::vector<Content> content);
  void change(TokenChange token) { commit_.tokens.push_back(std::move(token)); }
  /// Gives the commit a log entry even if it has no records.
  void insist_on_entry() { needs_entry_ = true; }
  /// Restates the matches that have been idle since the last call.
  void renew();

  /// Ends the commit, which must be durable before the next change is made.
  Commit cut();

 private:
  struct Held {
    std::string id;
    MatchRecord record;
    std::uint64_t restated_in = 0;  ///< an entry
    std::uint64_t restated_at = 0;  ///< the log's weight then
    std::uint64_t checkpointed_in = 0;
    std::uint64_t allowance = 0;  ///< its share of the log's length
  };
  using Place = std::list<Held>::iterator;

  Place add(std::string id, MatchRecord record);
  void restate(Place held);
  void archive_history(Held& held);
  void shorten_log();

  std::list<Held> held_;  ///< in the order in which they were last restated
  std::unordered_map<std::string_view, Place> by_id_;
  std::vector<LogRecord> records_;
  Commit commit_;
  bool needs_entry_ = false;
  std::uint64_t renewed_in_ = 0;  ///< an entry
  std::uint64_t log_weight_ = 0;  ///< of all entries ever written
  std::uint64_t allowances_ = 0;
};

/// The bid for a match that is being created.
Bid first_bid(std::string match, Checkpoint first, Journal::Answer<bool> answer);

}  // namespace wreckon::store
