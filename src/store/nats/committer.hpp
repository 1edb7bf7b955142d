#pragma once

#include "nats/fleet.hpp"
#include "nats/node_log.hpp"

namespace wreckon::store::nats {

/// Writes a node's commits to NATS, in an order that leaves a sound journal wherever it is cut off.
class Committer {
 public:
  explicit Committer(Fleet& fleet)
      : fleet_(fleet), log_(fleet.streams.logs, fleet.roster.self().node) {}

  /// As DurableJournal::write.
  void write(Commit& commit);
  /// Erases what the log no longer needs. Another thread may call it.
  void trim();
  /// Has the next commit write the node's notice again.
  void announce_again() { is_announced_ = false; }

 private:
  void archive_history(Commit& commit) const;
  void append(const Commit& commit);
  void settle_bids(std::vector<Bid>& bids) const;
  void close_matches(const MatchRecords& closed) const;
  Claim claim_on(const std::string& match, const MatchRecord& record) const;

  Fleet& fleet_;
  LogWriter log_;
  bool is_announced_ = false;

  std::mutex needless_mutex_;
  std::vector<std::uint64_t> needless_;  ///< sequences in the stream of logs
};

}  // namespace wreckon::store::nats
