#include "records.hpp"

#include <fmt/core.h>

#include "compression.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store {

void apply_change(MatchRecord& match, Noted noted) {
  match.notes.push_back(std::move(noted.bytes));
}

void apply_change(MatchRecord& match, Advanced advanced) {
  match.state = std::move(advanced.state);
  match.notes.clear();
  match.history_bytes += advanced.history.size();
  if (!advanced.history.empty()) match.history.push_back(std::move(advanced.history));
}

void replay_entry(MatchRecords& matches, std::string_view entry) {
  for (LogRecord& record : decode<std::vector<LogRecord>>(entry)) {
    const auto replay = [&]<class Change>(Change& change) {
      if constexpr (std::is_same_v<Change, MatchRecord>) {
        matches[record.match] = std::move(change);
      } else if (const auto known = matches.find(record.match); known != matches.end()) {
        // A match that is not known yet is restated further on.
        apply_change(known->second, std::move(change));
      }
    };
    std::visit(replay, record.change);
  }
}

void check_format(int version, const std::string& where) {
  if (version <= format_version) return;
  throw std::runtime_error(
      fmt::format("{} has journal format {}, which is newer than this Wreckon's ({}). It was left "
                  "untouched: upgrade Wreckon to use it",
                  where, version, format_version));
}

StoredMatch as_stored(const std::string& id, const MatchRecord& match, bool open) {
  StoredMatch stored{id, match.created_s, open, match.set_aside};
  try {
    stored.state = decompress(match.state);
  } catch (const std::runtime_error&) {
    stored.set_aside = true;
  }
  return stored;
}

void HistoryReader::read(const Chapter& chapter) {
  if (chapter.first > next_) {
    throw std::runtime_error(
        fmt::format("part of the history of match {} is no longer stored", chapter.match));
  }
  for (; next_ < chapter.first + chapter.items.size(); ++next_) {
    visit_(decompress(chapter.items[next_ - chapter.first]));
  }
}

std::int64_t unix_seconds() {
  using namespace std::chrono;
  return duration_cast<seconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace wreckon::store
