#pragma once

#include <map>
#include <variant>

#include "wreckon/store/journal.hpp"

// The stored forms of a match.
//
// A node writes one log. Each entry holds the records of one group commit, for all of its matches,
// so a commit costs one row however many matches it serves. Every few turns a match's history
// moves to a table of its own and the match is restated whole, which makes its earlier records
// needless.
namespace wreckon::store {

/// All that is known of a match, but for its archived history. States and history are compressed.
struct MatchRecord {
  std::uint32_t tenure = 0;
  std::int64_t created_s = 0;
  int crashes = 0;
  bool set_aside = false;
  Listing listing;
  std::vector<std::string> content;  ///< hashes
  std::string state;
  std::vector<std::string> notes;
  std::uint64_t archived = 0;  ///< the number of history items before `history`
  std::vector<std::string> history;
  std::uint64_t history_bytes = 0;  ///< archived or not
  bool is_cut_short = false;        ///< its history grows no more
  std::string owner;
};
BOOST_DESCRIBE_STRUCT(MatchRecord, (),
                      (tenure, created_s, crashes, set_aside, listing, content, state, notes,
                       archived, history, history_bytes, is_cut_short, owner))

struct Noted {
  std::string bytes;
};
BOOST_DESCRIBE_STRUCT(Noted, (), (bytes))

struct Advanced {
  std::string state;
  std::string history;
};
BOOST_DESCRIBE_STRUCT(Advanced, (), (state, history))

/// The match was closed, or passed to another node.
struct Left {};
BOOST_DESCRIBE_STRUCT(Left, (), ())

struct LogRecord {
  std::string match;
  std::variant<MatchRecord, Noted, Advanced, Left> change;
};
BOOST_DESCRIBE_STRUCT(LogRecord, (), (match, change))

/// A run of one match's history, in the archive.
struct Chapter {
  std::string match;
  std::uint64_t first = 0;
  std::vector<std::string> items;
};
BOOST_DESCRIBE_STRUCT(Chapter, (), (match, first, items))

/// What one commit adds to a node's log and to the histories, and frees in the log.
struct LogEntry {
  std::int64_t number = 1;
  std::string records;  ///< a vector of LogRecord, or nothing
  std::vector<Chapter> chapters;
  std::int64_t needless_from = 1;
  std::int64_t needless_until = 1;
};

using MatchRecords = std::map<std::string, MatchRecord>;

inline void apply_change(MatchRecord& match, Noted noted) {
  match.notes.push_back(std::move(noted.bytes));
}

inline void apply_change(MatchRecord& match, Advanced advanced) {
  match.state = std::move(advanced.state);
  match.notes.clear();
  match.history_bytes += advanced.history.size();
  if (!advanced.history.empty()) match.history.push_back(std::move(advanced.history));
}

}  // namespace wreckon::store
