#include <spdlog/spdlog.h>

#include "tables/tables.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/store/damage.hpp"

// Reading a node's log back.
namespace wreckon::store {
namespace {

void replay_record(MatchRecords& logged, LogRecord& record) {
  const auto replay = [&]<class Change>(Change& change) {
    if constexpr (std::is_same_v<Change, MatchRecord>) {
      logged[record.match] = std::move(change);
    } else if constexpr (std::is_same_v<Change, Left>) {
      logged.erase(record.match);
    } else {
      // A match that is not known yet is restated further on.
      const auto known = logged.find(record.match);
      if (known != logged.end() && !known->second.set_aside)
        apply_change(known->second, std::move(change));
    }
  };
  std::visit(replay, record.change);
}

/// A stored LogRecord begins with a byte for its count of members, the tag of `match`, and then
/// that member's bytes, which are stored as a string is.
std::string match_of_record(std::string_view record) {
  return decode<std::string>(decode<std::string>(record.substr(1 + sizeof(codec::Tag))));
}

/// A damaged length hides where the next record begins. So each record is found by searching for
/// its first bytes, and is read alone. A match whose record cannot be read is marked `set_aside`,
/// which holds unless the match is restated further on.
void replay_damaged_entry(MatchRecords& logged, std::string_view entry, const MatchRecords& rows) {
  const std::string tag = encode(LogRecord{}).substr(1, sizeof(codec::Tag));
  for (auto at = entry.find(tag, 1); at != entry.npos; at = entry.find(tag, at + 1)) {
    const std::string_view rest = entry.substr(at - 1);
    const auto row = rows.find(unless_damaged(match_of_record, rest).value_or(""));
    if (row == rows.end()) continue;
    if (auto record = unless_damaged(decode<LogRecord>, rest)) {
      replay_record(logged, *record);
      continue;
    }
    const auto [match, is_from_row] = logged.insert(*row);
    match->second.set_aside = true;
    // The row's history is old, and must not replace a longer chapter.
    if (is_from_row) match->second.history.clear();
  }
}

}  // namespace

MatchRecords read_held_matches(Database& database, const std::string& node) {
  MatchRecords held;
  for (const Row& row : database.query(
           "SELECT id, tenure, record FROM matches WHERE status = 'held' AND node = $1", node)) {
    MatchRecord& record = held[row.bytes(0)] = read_record(row.bytes(2));
    record.tenure = static_cast<std::uint32_t>(row.number(1));
  }
  MatchRecords logged;
  constexpr auto page =
      "SELECT entry, records FROM log WHERE node = $1 AND entry > $2 ORDER BY entry LIMIT 64";
  for (Rows rows = database.query(page, node, 0); !rows.empty();
       rows = database.query(page, node, rows.back().number(0))) {
    for (const Row& row : rows) {
      if (auto records = unless_damaged(decode<std::vector<LogRecord>>, row.bytes(1))) {
        for (LogRecord& record : *records) replay_record(logged, record);
      } else {
        spdlog::error("entry {} in the log of node {} is damaged", row.number(0), node);
        replay_damaged_entry(logged, row.bytes(1), held);
      }
    }
  }
  // A match enters the log with its first change.
  for (auto& [id, record] : held) {
    if (const auto newer = logged.find(id); newer != logged.end())
      record = std::move(newer->second);
  }
  return held;
}

}  // namespace wreckon::store
