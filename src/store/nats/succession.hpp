#pragma once

#include <atomic>

#include "nats/fleet.hpp"

namespace wreckon::store::nats {

/// Seals the logs of nodes that have gone silent, and bids for this node's share of their matches.
class Succession {
 public:
  Succession(Fleet& fleet, PlaceBid place_bid) : fleet_(fleet), place_bid_(std::move(place_bid)) {}

  /// Brings the directory up to date, and acts on it.
  void look();

 private:
  /// What a sealed node left.
  struct Estate {
    Clock::time_point opened = Clock::now();
    std::optional<MatchRecords> log;
    bool is_logged = false;
  };

  bool seems_dead(const std::string& node);
  void inherit_from(const std::string& node);
  void bid_for(const Claim& claim, const MatchRecords& log);

  Fleet& fleet_;
  PlaceBid place_bid_;
  std::map<std::string, Clock::time_point> known_since_;  ///< for nodes that are not sealed
  std::map<std::string, Estate> estates_;
  std::atomic<int> open_bids_ = 0;
};

/// Seals a node's log and tells the fleet. Returns false if the node is not dead after all.
bool retire_node(Fleet& fleet, const std::string& node);

}  // namespace wreckon::store::nats
