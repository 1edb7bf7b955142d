#pragma once

#include <functional>
#include <unordered_map>
#include <variant>

#include "wreckon/store/archive.hpp"
#include "wreckon/store/journal.hpp"

// What a journal stores, on SQLite and on NATS alike.
//
// A node writes one log. Each entry holds the records of one group commit, for all of its matches,
// so a commit costs one append however many matches it serves. Every few turns a match's history
// moves to the archive and the match is restated whole, which makes its earlier records needless.
namespace wreckon::store {

inline constexpr int format_version = 1;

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
};
BOOST_DESCRIBE_STRUCT(MatchRecord, (),
                      (tenure, created_s, crashes, set_aside, listing, content, state, notes,
                       archived, history, history_bytes))

struct Noted {
  std::string bytes;
};
BOOST_DESCRIBE_STRUCT(Noted, (), (bytes))

struct Advanced {
  std::string state;
  std::string history;
};
BOOST_DESCRIBE_STRUCT(Advanced, (), (state, history))

struct LogRecord {
  std::string match;
  std::variant<MatchRecord, Noted, Advanced> change;
};
BOOST_DESCRIBE_STRUCT(LogRecord, (), (match, change))

/// A run of one match's history, in the archive.
struct Chapter {
  std::string match;
  std::uint64_t first = 0;
  std::vector<std::string> items;
};
BOOST_DESCRIBE_STRUCT(Chapter, (), (match, first, items))

using MatchRecords = std::unordered_map<std::string, MatchRecord>;

void apply_change(MatchRecord& match, Noted noted);
void apply_change(MatchRecord& match, Advanced advanced);
/// Replays one log entry. The log does not say which of its matches have since been closed.
void replay_entry(MatchRecords& matches, std::string_view entry);

/// Throws std::runtime_error if this release cannot read what `where` holds.
void check_format(int version, const std::string& where);

StoredMatch as_stored(const std::string& id, const MatchRecord& match, bool open);

/// Joins chapters, which may overlap after a takeover, into one history.
class HistoryReader {
 public:
  explicit HistoryReader(std::function<void(const std::string&)> visit)
      : visit_(std::move(visit)) {}

  /// Takes them in order of `first`, and throws std::runtime_error at a gap.
  void read(const Chapter& chapter);

 private:
  std::function<void(const std::string&)> visit_;
  std::uint64_t next_ = 0;
};

std::int64_t unix_seconds();

}  // namespace wreckon::store
