#pragma once

#include <optional>

#include "nats/connection.hpp"

namespace wreckon::store::nats {

/// A message in a stream. Its key is its subject, less the stream's prefix.
struct Message {
  std::string key;
  std::string body;
  std::uint64_t sequence = 0;
};

struct StreamLimits {
  bool latest_only = false;  ///< a message replaces the one before it on its key
  std::chrono::seconds age{0};
  std::int64_t bytes = -1;
};

/// One JetStream stream. Reads are answered by its leader. Everything throws std::runtime_error.
class Stream {
 public:
  Stream(Connection& connection, const std::string& fleet, const std::string& name);

  /// Whether it has been made. Throws if a newer release made it.
  bool exists() const;
  /// Makes it, or gives it these limits. `replicas` is as in NatsOptions.
  void establish(const StreamLimits& limits, int replicas) const;

  /// Returns their sequences.
  std::vector<std::uint64_t> put(std::vector<Message> messages) const;
  /// Writes each, and reads back whether it, or an earlier try of it, is the first on its key.
  /// Returns the sequences of those that are, and 0 for the others. Readers must use `first`.
  ///
  /// JetStream's conditional writes would be shorter. But once a 2.9.10 cluster has refused one, a
  /// replica that restarts numbers messages differently, and then erasing hits the wrong ones.
  std::vector<std::uint64_t> race(const std::vector<Message>& messages) const;

  std::vector<std::optional<Message>> first(const std::vector<std::string>& keys) const;
  /// The last message on each key. Keys here and below may have wildcards.
  std::vector<std::optional<Message>> last(const std::vector<std::string>& keys) const;
  std::optional<Message> last(const std::string& key) const;
  /// The first message at or after `sequence`.
  std::optional<Message> next(const std::string& key, std::uint64_t sequence) const;
  /// Visits every message from `sequence` on, in order.
  void read_from(std::uint64_t sequence, const std::function<void(Message&)>& visit) const;
  std::vector<std::string> keys(const std::string& pattern) const;

  // These go message by message. NATS 2.9.10, when it restarts, replays the purge of one
  // subject as a purge of the whole stream.
  void erase(const std::vector<std::uint64_t>& sequences) const;
  /// Erases the newest first.
  void erase_before(const std::string& pattern, std::uint64_t sequence) const;

  /// Adds messages that hold `bytes`, of any size, under `key`.0, `key`.1 and so on.
  void add_pieces(std::vector<Message>& messages, const std::string& key,
                  std::string_view bytes) const;
  /// Nothing unless every piece is there.
  std::optional<std::string> join_pieces(const std::string& key) const;
  /// Visits each whole set of pieces, in the order that they were written.
  void read_joined(
      const std::function<void(const std::string& key, const std::string& bytes)>& visit) const;
  std::size_t piece_bytes() const { return connection_.piece_bytes(); }

 private:
  std::vector<std::optional<Message>> get(const std::vector<Request>& requests) const;
  Request next_request(const std::string& key, std::uint64_t sequence) const;

  Connection& connection_;
  std::string name_;
  std::string prefix_;
};

/// The part of `key` between its dots, counting from 0.
std::string key_part(const std::string& key, std::size_t index);

}  // namespace wreckon::store::nats
