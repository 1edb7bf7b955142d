#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "tables/nodes.hpp"

namespace wreckon::store {

inline constexpr std::chrono::milliseconds heartbeat_interval{200};

/// What this node knows of the fleet, itself included. Any thread may use it.
///
/// Silence is counted in this node's own heartbeats, not in time, so an outage of the database or a
/// freeze of this node makes no other look dead.
class Roster {
 public:
  explicit Roster(std::string process);

  NodeRow self() const;
  void set_address(Address address);
  /// Takes a new name.
  void begin_epoch();
  void begin_leaving();

  /// Call it once for each heartbeat that was committed. Returns whether this node is among them.
  bool observe(std::vector<NodeRow> rows);

  std::vector<NodeRow> live() const;
  std::vector<NodeRow> dead() const;
  /// The live node that has the fewest matches, which is counted as having one more. Empty if none.
  std::string take_lightest();

 private:
  struct Peer {
    NodeRow row;
    int missed_heartbeats = 0;
  };

  bool is_live(const Peer& peer) const;

  mutable std::mutex mutex_;
  NodeRow self_;
  int epoch_ = 0;
  bool is_leaving_ = false;
  std::map<std::string, Peer> peers_;
};

/// How many matches to move, by the nodes from and to which, so that no two nodes differ by two.
std::map<std::pair<std::string, std::string>, int> plan_rebalance(std::vector<NodeRow> nodes);

}  // namespace wreckon::store
