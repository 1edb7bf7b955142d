#pragma once

#include <algorithm>
#include <utility>

#include "platform.hpp"
#include "tables/tables.hpp"

namespace wreckon::store {

inline constexpr std::chrono::milliseconds heartbeat_interval{200};

/// What this node knows of the fleet, itself included. Silence counts only while its own heartbeats
/// go through, so an outage of the database or a freeze of this node makes no other look dead.
class Roster {
 public:
  explicit Roster(std::string process) : self_{.process = std::move(process)} { begin_epoch(); }

  NodeRow self() const { return self_; }
  void set_address(Address address) { self_.address = std::move(address); }
  void begin_epoch() { self_.node = self_.process + '.' + std::to_string(++epoch_); }
  void begin_leaving() { is_leaving_ = true; }

  /// Call it once for each heartbeat that was committed. Returns whether this node is among them.
  bool observe(const std::vector<NodeRow>& rows, Clock::time_point now) {
    const auto step =
        std::min<Clock::duration>(now - std::exchange(observed_at_, now), longest_step);
    const auto earlier = std::exchange(peers_, {});
    for (const NodeRow& row : rows) {
      const auto known = earlier.find(row.node);
      const bool is_silent = known != earlier.end() && known->second.row.beats == row.beats;
      peers_[row.node] = {row, is_silent ? known->second.silence + step : Clock::duration()};
    }
    const auto own = peers_.extract(self_.node);
    self_.matches = own ? own.mapped().row.matches : 0;
    return !own.empty();
  }

  std::vector<NodeRow> live() const {
    std::vector<NodeRow> rows(is_leaving_ ? 0 : 1, self_);
    for (const auto& [name, peer] : peers_) {
      // A node at this node's own address is the process that this one has replaced.
      const bool is_replaced = peer.row.address.tcp == self_.address.tcp;
      if (peer.silence < doubtful_after && !is_replaced) rows.push_back(peer.row);
    }
    return rows;
  }

  std::vector<NodeRow> dead() const {
    std::vector<NodeRow> rows;
    for (const auto& [name, peer] : peers_) {
      if (peer.silence >= dead_after) rows.push_back(peer.row);
    }
    return rows;
  }

  /// The live node with the fewest matches, which is counted as having one more. Empty if none.
  std::string take_lightest() {
    const std::vector<NodeRow> rows = live();
    if (rows.empty()) return "";
    const std::string& node = std::ranges::min_element(rows, {}, &NodeRow::matches)->node;
    ++(node == self_.node ? self_ : peers_.at(node).row).matches;
    return node;
  }

 private:
  static constexpr std::chrono::milliseconds longest_step{400};  ///< of silence, for one heartbeat
  static constexpr std::chrono::milliseconds doubtful_after{
      800};  ///< it gets no matches or players
  static constexpr std::chrono::milliseconds dead_after{2000};

  struct Peer {
    NodeRow row;
    Clock::duration silence{};
  };

  NodeRow self_;
  Clock::time_point observed_at_;
  int epoch_ = 0;
  bool is_leaving_ = false;
  std::map<std::string, Peer> peers_;
};

/// How many matches to move, by the nodes from and to which, so that no two nodes differ by two.
inline auto plan_rebalance(std::vector<NodeRow> nodes) {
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
