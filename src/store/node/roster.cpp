#include "node/roster.hpp"

#include <algorithm>
#include <utility>

namespace wreckon::store {
namespace {

// In heartbeats. A node that is in doubt gets no new matches or players.
constexpr int doubtful_after = 4;
constexpr int dead_after = 10;

}  // namespace

Roster::Roster(std::string process) : self_{.process = std::move(process)} { begin_epoch(); }

NodeRow Roster::self() const {
  const std::lock_guard lock(mutex_);
  return self_;
}

void Roster::set_address(Address address) {
  const std::lock_guard lock(mutex_);
  self_.address = std::move(address);
}

void Roster::begin_epoch() {
  const std::lock_guard lock(mutex_);
  self_.node = self_.process + '.' + std::to_string(++epoch_);
  self_.matches = 0;
}

void Roster::begin_leaving() {
  const std::lock_guard lock(mutex_);
  is_leaving_ = true;
}

bool Roster::observe(std::vector<NodeRow> rows) {
  const std::lock_guard lock(mutex_);
  const auto earlier = std::exchange(peers_, {});
  bool has_self = false;
  for (NodeRow& row : rows) {
    if (row.node == self_.node) {
      has_self = true;
      self_.matches = row.matches;
      continue;
    }
    const auto known = earlier.find(row.node);
    const bool is_silent = known != earlier.end() && known->second.row.beats == row.beats;
    Peer& peer = peers_[row.node];
    peer = {std::move(row), is_silent ? known->second.missed_heartbeats + 1 : 0};
  }
  return has_self;
}

std::vector<NodeRow> Roster::live() const {
  const std::lock_guard lock(mutex_);
  std::vector<NodeRow> rows;
  if (!is_leaving_) rows.push_back(self_);
  for (const auto& [name, peer] : peers_) {
    if (is_live(peer)) rows.push_back(peer.row);
  }
  return rows;
}

std::vector<NodeRow> Roster::dead() const {
  const std::lock_guard lock(mutex_);
  std::vector<NodeRow> rows;
  for (const auto& [name, peer] : peers_) {
    if (peer.missed_heartbeats >= dead_after) rows.push_back(peer.row);
  }
  return rows;
}

std::string Roster::take_lightest() {
  const std::lock_guard lock(mutex_);
  NodeRow* lightest = is_leaving_ ? nullptr : &self_;
  for (auto& [name, peer] : peers_) {
    if (is_live(peer) && (lightest == nullptr || peer.row.matches < lightest->matches)) {
      lightest = &peer.row;
    }
  }
  if (lightest == nullptr) return "";
  ++lightest->matches;
  return lightest->node;
}

// A node at this node's own address is the process that this one has replaced.
bool Roster::is_live(const Peer& peer) const {
  return peer.missed_heartbeats < doubtful_after && peer.row.address.tcp != self_.address.tcp;
}

std::map<std::pair<std::string, std::string>, int> plan_rebalance(std::vector<NodeRow> nodes) {
  std::map<std::pair<std::string, std::string>, int> moves;
  while (!nodes.empty()) {
    const auto [lightest, heaviest] = std::ranges::minmax_element(nodes, {}, &NodeRow::matches);
    if (heaviest->matches - lightest->matches < 2) break;
    --heaviest->matches;
    ++lightest->matches;
    ++moves[{heaviest->node, lightest->node}];
  }
  return moves;
}

}  // namespace wreckon::store
