#include "nats/bequest.hpp"

#include <algorithm>
#include <cmath>

#include "nats/node_log.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::store::nats {

std::string heir_of(const std::string& match, const std::vector<Beat>& live) {
  const auto heir = std::ranges::max_element(
      live, {}, [&](const Beat& beat) { return digest(beat.node + match); });
  return heir == live.end() ? "" : heir->node;
}

std::vector<std::string> excess_of(const std::vector<std::string>& matches, const std::string& node,
                                   std::vector<Beat> live) {
  double share = 0;
  for (Beat& beat : live) {
    if (beat.node == node) beat.matches = matches.size();
    share += static_cast<double>(beat.matches);
  }
  share /= static_cast<double>(live.size());
  const double excess = static_cast<double>(matches.size()) - std::ceil(share);

  // Every heavy node does this at once, so each gives in proportion to what the light ones lack.
  std::map<std::string, double> lacks;
  double all_lack = 0;
  for (const Beat& beat : live) {
    all_lack += lacks[beat.node] = std::max(0.0, share - static_cast<double>(beat.matches));
  }
  std::vector<std::string> given;
  for (const std::string& match : matches) {
    if (live.empty() || static_cast<double>(given.size()) >= excess) break;
    double& lack = lacks[heir_of(match, live)];
    if (lack <= 0) continue;
    lack -= all_lack / excess;
    given.push_back(match);
  }
  return given;
}

void bequeath(Fleet& fleet, MatchRecords matches) {
  if (matches.empty()) return;
  const std::string testator = unique_name();
  std::vector<LogRecord> records;
  std::vector<Message> claims;
  for (auto& [match, record] : matches) {
    ++record.tenure;
    claims.push_back(
        as_message({match, record.tenure, testator, {}, record.listing, record.content}));
    records.push_back({match, std::move(record)});
  }
  // Nobody reads the log until a claim names it.
  fleet.streams.directory.put({node_notice(testator, unix_seconds())});
  LogWriter(fleet.streams.logs, testator).append({.entry = 1, .records = encode(records)});
  seal_log(fleet.streams.logs, testator);
  fleet.streams.directory.race(claims);
}

}  // namespace wreckon::store::nats
