#include "nats/succession.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "nats/bequest.hpp"
#include "nats/node_log.hpp"

namespace wreckon::store::nats {
namespace {

// After this, any node may take a match that its heir has not.
constexpr auto heir_has_first_bid_for = std::chrono::seconds(2);

}  // namespace

void Succession::look() {
  // The directory is read after the bids are settled, so that it shows how they went.
  const bool was_bidding = open_bids_ > 0;
  fleet_.directory.catch_up();
  if (was_bidding) return;
  for (const auto& [name, node] : fleet_.directory.nodes()) {
    if (node.sealed_s == 0) {
      if (!seems_dead(name) || !retire_node(fleet_, name)) continue;
      spdlog::warn("node {} has gone silent, with {} matches", name, node.matches);
    }
    known_since_.erase(name);
    if (node.matches == 0) {
      estates_.erase(name);
    } else if (name != fleet_.roster.self().node) {
      inherit_from(name);
    }
  }
}

bool Succession::seems_dead(const std::string& node) {
  // A new node's notice may come before its first beat.
  const auto known_since = known_since_.try_emplace(node, Clock::now()).first->second;
  return Clock::now() - known_since >= dead_after &&
         fleet_.roster.has_been_silent(node, dead_after);
}

void Succession::inherit_from(const std::string& node) {
  Estate& estate = estates_[node];
  const bool is_open_to_all = Clock::now() - estate.opened > heir_has_first_bid_for;
  std::vector<Beat> live = fleet_.roster.live();
  std::erase_if(live, [&](const Beat& beat) { return fleet_.directory.is_sealed(beat.node); });
  const std::string self = fleet_.roster.self().node;
  int wanted = 0;
  for (const Claim& claim : fleet_.directory.claims_of(node)) {
    if (!is_open_to_all && heir_of(claim.match, live) != self) continue;
    if (!estate.log) estate.log = read_sealed_log(fleet_.streams.logs, node);
    bid_for(claim, *estate.log);
    ++wanted;
  }
  if (wanted > 0 && !std::exchange(estate.is_logged, true)) {
    spdlog::info("matches to take over from node {}: {}", node, wanted);
  }
}

void Succession::bid_for(const Claim& claim, const MatchRecords& log) {
  const auto found = log.find(claim.match);
  if (found == log.end() || found->second.tenure != claim.tenure) {
    spdlog::warn("match {} is not in its owner's log, so it is closed", claim.match);
    fleet_.streams.directory.race({closing_claim(claim.match, claim.tenure, claim.content)});
    return;
  }
  Bid bid{.match = claim.match, .record = found->second};
  ++bid.record.tenure;
  try {
    bid.content = fleet_.content.load(bid.record.content);
  } catch (const Unreachable&) {
    throw;
  } catch (const std::runtime_error& error) {
    spdlog::error("cannot take over match {} yet: {}", claim.match, error.what());
    return;
  }
  ++open_bids_;
  bid.answer = [this](bool /*won*/) { --open_bids_; };
  place_bid_(std::move(bid));
}

bool retire_node(Fleet& fleet, const std::string& node) {
  if (!seal_log(fleet.streams.logs, node)) return false;
  fleet.streams.directory.put({node_notice(node, unix_seconds())});
  return true;
}

}  // namespace wreckon::store::nats
