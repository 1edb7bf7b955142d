#pragma once

#include <deque>

#include "commit.hpp"
#include "nats/stream.hpp"

// A node's log, and the fence round it.
//
// The log's messages are numbered, and each is written create-only under NODE.NUMBER. To take over,
// another node writes a seal under the next number. JetStream lets only one of the two through, so
// either the commit is in the log that the heirs read, or its writer learns that it never will be.
namespace wreckon::store::nats {

class LogWriter {
 public:
  LogWriter(const Stream& logs, std::string node) : logs_(&logs), node_(std::move(node)) {}

  const std::string& node() const { return node_; }
  /// Throws Sealed. After any other exception, call it again with the same commit.
  void append(const Commit& commit);
  /// The stream's sequence before which this log has nothing that is needed.
  std::uint64_t needed_from() const { return entries_.empty() ? 0 : entries_.front().sequence; }

 private:
  struct Entry {
    std::uint64_t entry = 0;
    std::uint64_t first_number = 0;
    std::uint64_t sequence = 0;
  };

  std::uint64_t write_next(std::string body);

  const Stream* logs_;
  std::string node_;
  std::deque<Entry> entries_;
  std::uint64_t next_number_ = 1;
};

/// Closes a node's log for good. Returns false if the node is writing too fast to be dead.
bool seal_log(const Stream& logs, const std::string& node);
/// The matches in a sealed log, whether or not its node still owned them.
MatchRecords read_sealed_log(const Stream& logs, const std::string& node);
/// The same for any log, as far as it has been written.
MatchRecords read_log_so_far(const Stream& logs, const std::string& node);
void trim_log(const Stream& logs, const std::string& node, std::uint64_t needed_from);
/// Erases a sealed log. The seal stays, in case the node is only frozen.
void erase_log(const Stream& logs, const std::string& node);

}  // namespace wreckon::store::nats
