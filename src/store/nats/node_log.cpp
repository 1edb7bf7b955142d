#include "nats/node_log.hpp"

#include <fmt/core.h>

#include <algorithm>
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
  bool is_seal = false;
};
BOOST_DESCRIBE_STRUCT(LogMessage, (), (oldest_number, piece, ends_entry, is_seal))

/// The message with the highest number. A seal with a lower one lost its race, or came so late that
/// its number had been used and trimmed.
struct LogEnd {
  std::uint64_t number = 0;  ///< 0 for an empty log
  LogMessage message;
  bool is_alone = true;
};

std::string log_key(const std::string& node, std::uint64_t number) {
  return fmt::format("{}.{}", node, number);
}

std::string whole_log(const std::string& node) { return node + ".*"; }

LogEnd end_of_log(const Stream& logs, const std::string& node) {
  const std::vector<std::string> keys = logs.keys(whole_log(node));
  LogEnd end{.is_alone = keys.size() <= 1};
  for (const std::string& key : keys) {
    end.number = std::max<std::uint64_t>(end.number, std::stoull(key_part(key, 1)));
  }
  if (keys.empty()) return end;
  const auto found = logs.next(log_key(node, end.number), 1);
  if (!found) throw Unreachable("its leader is catching up");
  end.message = decode<LogMessage>(found->body);
  return end;
}

std::optional<LogEnd> find_or_write_seal(const Stream& logs, const std::string& node) {
  for (int attempt = 0; attempt < most_seal_attempts; ++attempt) {
    LogEnd end = end_of_log(logs, node);
    if (end.message.is_seal) return end;
    const LogMessage seal{.oldest_number = end.message.oldest_number, .is_seal = true};
    logs.race({{log_key(node, end.number + 1), encode(seal)}});
  }
  return std::nullopt;
}

MatchRecords read_log_to(const Stream& logs, const std::string& node, const LogEnd& end) {
  MatchRecords matches;
  if (end.message.is_seal && end.is_alone) return matches;
  std::string entry;
  for (std::uint64_t number = end.message.oldest_number; number <= end.number;) {
    std::vector<std::string> keys;
    while (keys.size() < log_messages_read_at_once && number <= end.number) {
      keys.push_back(log_key(node, number++));
    }
    for (const auto& found : logs.first(keys)) {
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
  const auto sequence = logs_->race({{log_key(node_, next_number_), std::move(body)}}).front();
  if (sequence == 0) throw Sealed();
  return sequence;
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
  // A busy node may trim its log while it is being read.
  constexpr int most_reads = 5;
  for (int reads = 1;; ++reads) {
    try {
      return read_log_to(logs, node, end_of_log(logs, node));
    } catch (const Unreachable&) {
      if (reads == most_reads) throw;
    }
  }
}

void erase_log(const Stream& logs, const std::string& node) {
  const LogEnd end = end_of_log(logs, node);
  if (!end.message.is_seal) return;
  // The old seal goes only after whatever lost to it, so the first on its key is always a seal.
  const auto copy = logs.put({{log_key(node, end.number), encode(end.message)}}).front();
  logs.erase_before(whole_log(node), copy);
}

void bring_seals_forward(const Stream& logs, std::uint64_t most_behind) {
  const auto last = logs.last(">");
  if (!last) return;
  for (auto first = logs.next(">", 1); first && first->sequence + most_behind < last->sequence &&
                                       decode<LogMessage>(first->body).is_seal;
       first = logs.next(">", first->sequence + 1)) {
    const std::string node = key_part(first->key, 0);
    if (end_of_log(logs, node).is_alone) erase_log(logs, node);
  }
}

}  // namespace wreckon::store::nats
