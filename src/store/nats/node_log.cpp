#include "nats/node_log.hpp"

#include <fmt/core.h>

#include <utility>

#include "durable_journal.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {
namespace {

constexpr int most_seal_attempts = 4;
constexpr std::uint64_t log_messages_read_at_once = 64;

struct LogMessage {
  std::uint64_t oldest_number = 1;  ///< where a reader starts
  std::string piece;                ///< of an entry
  bool ends_entry = false;
  std::optional<std::uint64_t> seals_after;  ///< in a seal: the sequence of the message before it
};
BOOST_DESCRIBE_STRUCT(LogMessage, (), (oldest_number, piece, ends_entry, seals_after))

std::string log_key(const std::string& node, std::uint64_t number) {
  return fmt::format("{}.{}", node, number);
}

std::string whole_log(const std::string& node) { return node + ".*"; }
std::uint64_t number_of(const Message& message) { return std::stoull(key_part(message.key, 1)); }

std::optional<Message> find_or_write_seal(const Stream& logs, const std::string& node) {
  for (int attempt = 0; attempt < most_seal_attempts; ++attempt) {
    auto last = logs.last(whole_log(node));
    const auto message = last ? decode<LogMessage>(last->body) : LogMessage{};
    if (!message.seals_after) {
      const LogMessage seal{.oldest_number = message.oldest_number,
                            .seals_after = last ? last->sequence : 0};
      logs.create({{log_key(node, last ? number_of(*last) + 1 : 1), encode(seal)}});
      continue;
    }
    // A sealer that stalled may have filled a number that the node had used and trimmed since.
    // Such a seal stops nothing, and is known by the messages between it and the one it follows.
    const auto following = logs.next(whole_log(node), *message.seals_after + 1);
    if (following && following->key == last->key) return last;
    if (following && following->sequence < last->sequence) logs.erase({last->sequence});
  }
  return std::nullopt;
}

MatchRecords read_log_to(const Stream& logs, const std::string& node, const Message& last) {
  MatchRecords matches;
  const auto ending = decode<LogMessage>(last.body);
  if (ending.seals_after) {
    const auto first = logs.next(whole_log(node), 1);
    if (first && first->key == last.key) return matches;
  }
  std::string entry;
  for (std::uint64_t number = ending.oldest_number; number <= number_of(last);) {
    std::vector<std::string> keys;
    while (keys.size() < log_messages_read_at_once && number <= number_of(last)) {
      keys.push_back(log_key(node, number++));
    }
    for (const auto& found : logs.last(keys)) {
      if (!found) throw Unreachable("part of the log of node " + node + " is not there");
      const auto message = decode<LogMessage>(found->body);
      entry += message.piece;
      if (message.ends_entry) replay_entry(matches, std::exchange(entry, {}));
    }
  }
  return matches;
}

}  // namespace

void LogWriter::append(const Commit& commit) {
  if (entries_.empty() || entries_.back().entry != commit.entry) {
    entries_.push_back({commit.entry, next_number_});
  }
  for (; entries_.front().entry < commit.oldest_entry; entries_.pop_front()) {
    const auto& sequences = entries_.front().sequences;
    needless_.insert(needless_.end(), sequences.begin(), sequences.end());
  }
  const std::size_t size = logs_->piece_bytes();
  auto& written = entries_.back().sequences;
  for (std::size_t at = written.size() * size; at < commit.records.size(); at += size) {
    const LogMessage message{entries_.front().first_number, commit.records.substr(at, size),
                             at + size >= commit.records.size()};
    written.push_back(write_next(encode(message)));
    ++next_number_;
  }
}

std::uint64_t LogWriter::write_next(std::string body) {
  const std::string key = log_key(node_, next_number_);
  if (const auto sequence = logs_->create({{key, std::move(body)}}).front()) return sequence;
  // It is a seal, or our own earlier try, whose answer never came.
  const auto there = logs_->last(key);
  if (!there) throw Unreachable("its leader is catching up");
  if (decode<LogMessage>(there->body).seals_after) throw Sealed();
  return there->sequence;
}

bool seal_log(const Stream& logs, const std::string& node) {
  return find_or_write_seal(logs, node).has_value();
}

MatchRecords read_sealed_log(const Stream& logs, const std::string& node) {
  const auto seal = find_or_write_seal(logs, node);
  if (!seal) throw Unreachable("its leader is catching up");
  return read_log_to(logs, node, *seal);
}

MatchRecords read_log_so_far(const Stream& logs, const std::string& node) {
  const auto last = logs.last(whole_log(node));
  return last ? read_log_to(logs, node, *last) : MatchRecords{};
}

void erase_log(const Stream& logs, const std::string& node) {
  if (const auto seal = logs.last(whole_log(node))) {
    logs.erase_before(whole_log(node), seal->sequence);
  }
}

void bring_seals_forward(const Stream& logs, std::uint64_t most_behind) {
  const auto last = logs.last(">");
  if (!last) return;
  for (auto first = logs.next(">", 1); first && first->sequence + most_behind < last->sequence &&
                                       decode<LogMessage>(first->body).seals_after;
       first = logs.next(">", first->sequence + 1)) {
    logs.put({*first});
    logs.erase({first->sequence});
  }
}

}  // namespace wreckon::store::nats
