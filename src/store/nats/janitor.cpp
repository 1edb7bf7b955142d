#include "nats/janitor.hpp"

#include <algorithm>

#include "nats/node_log.hpp"

namespace wreckon::store::nats {

void tidy_fleet(Fleet& fleet, std::int64_t now_s) {
  // Content outlasts the matches that used it by more than any node's clock is wrong.
  constexpr std::int64_t content_margin_s = 24 * 3600;
  constexpr std::uint64_t furthest_a_seal_may_lag = 100'000;
  const std::int64_t stale_s = now_s - Directory::news_lasts_s;

  const std::vector<Beat> live = fleet.roster.live();
  if (live.empty() || live.front().node != fleet.roster.self().node) {
    // It keeps them a while longer, in case the job falls to it.
    fleet.directory.forget_before(stale_s - Directory::news_lasts_s);
    return;
  }
  fleet.directory.catch_up();
  const auto nodes = fleet.directory.nodes();
  // A sealed node that was frozen may yet win a claim on an orphan, and then its log is needed.
  const auto has_orphans = [](const auto& item) {
    return item.second.sealed_s != 0 && item.second.matches > 0;
  };
  if (std::ranges::any_of(nodes, has_orphans)) return;

  fleet.content.tidy(fleet.directory.content_in_use(),
                     now_s - fleet.options.retention.closed_match_age.count() - content_margin_s);
  for (const auto& [name, node] : nodes) {
    if (node.sealed_s != 0 && node.sealed_s < stale_s) erase_log(fleet.streams.logs, name);
  }
  bring_seals_forward(fleet.streams.logs, furthest_a_seal_may_lag);
  fleet.streams.directory.erase(fleet.directory.forget_before(stale_s));
}

}  // namespace wreckon::store::nats
