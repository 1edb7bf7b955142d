#pragma once

#include "records.hpp"

namespace wreckon::store {

/// A bid for a match that is new, or whose owner has gone.
struct Bid {
  std::string match;
  MatchRecord record;
  std::vector<Content> content;
  bool is_new = false;
  Journal::Answer<bool> answer;
  bool won = false;  ///< set by whoever writes the commit
};

struct TokenChange {
  enum class Kind { add, use, revoke_all };
  Kind kind = Kind::add;
  std::string hash;
  Player player;
  std::int64_t used_s = unix_seconds();
};

/// One group of writes.
struct Commit {
  std::uint64_t entry = 0;         ///< its number in the log
  std::uint64_t oldest_entry = 0;  ///< the first that is still needed
  std::string records;             ///< the log entry; empty if there is none
  std::vector<Content> content;
  std::vector<Chapter> chapters;  ///< these hold only what earlier commits made durable
  MatchRecords relisted;          ///< their listing or their content changed
  MatchRecords closed;
  MatchRecords released;  ///< for other nodes to take
  std::vector<Bid> bids;
  std::vector<TokenChange> tokens;
};

}  // namespace wreckon::store
