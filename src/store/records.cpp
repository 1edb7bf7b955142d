#include "records.hpp"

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
      } else if constexpr (std::is_same_v<Change, Left>) {
        matches.erase(record.match);
      } else if (const auto known = matches.find(record.match); known != matches.end()) {
        // A match that is not known yet is restated further on.
        apply_change(known->second, std::move(change));
      }
    };
    std::visit(replay, record.change);
  }
}

}  // namespace wreckon::store
