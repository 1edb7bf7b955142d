#pragma once

#include <deque>
#include <utility>

#include "commit.hpp"
#include "nats/stream.hpp"

// A node's log, and the fence round it.
//
// The log's messages are numbered, and the first to be written under NODE.NUMBER is the one that
// counts. To take over, another node writes a seal under the next number. Only one of the two can
// be first, so either a commit is in the log that the heirs read, or its writer learns that it is
// not.
namespace wreckon::store::nats {

class LogWriter {
 public:
  LogWriter(const Stream& logs, std::string node) : logs_(&logs), node_(std::move(node)) {}

  const std::string& node() const { return node_; }
  /// Throws Sealed. After any other exception, call it again with the same commit.
  void append(const Commit& commit);
  /// The sequences of the messages that have become needless since the last call.
  std::vector<std::uint64_t> take_needless() { return std::exchange(needless_, {}); }

 private:
  struct Entry {
    std::uint64_t entry = 0;
    std::uint64_t first_number = 0;
    std::vector<std::uint64_t> sequences;  ///< of its pieces
  };

  std::uint64_t write_next(std::string body);

  const Stream* logs_;
  std::string node_;
  std::deque<Entry> entries_;
  std::uint64_t next_number_ = 1;
  std::vector<std::uint64_t> needless_;
};

/// Closes a node's log for good. Returns false if the node is writing too fast to be dead.
bool seal_log(const Stream& logs, const std::string& node);
/// The matches in a sealed log, whether or not its node still owned them.
MatchRecords read_sealed_log(const Stream& logs, const std::string& node);
/// The same for any log, as far as it has been written.
MatchRecords read_log_so_far(const Stream& logs, const std::string& node);
/// Erases a sealed log. The seal stays, in case the node is only frozen.
void erase_log(const Stream& logs, const std::string& node);
/// JetStream remembers every erased message that follows a stream's first, so this moves seals that
/// are more than `most_behind` messages from the end.
void bring_seals_forward(const Stream& logs, std::uint64_t most_behind);

}  // namespace wreckon::store::nats
