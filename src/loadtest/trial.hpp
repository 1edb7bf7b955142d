#pragma once

#include "network.hpp"
#include "wreckon/loadtest/loadtest.hpp"

namespace wreckon::loadtest {

/// What all the players of one load test share.
struct Trial {
  explicit Trial(const Plan& chosen) : plan(chosen), network(chosen.ca) {}

  void record_fault(std::string what) {
    constexpr int most_described = 10;
    if (++report.faults <= most_described) report.first_faults.push_back(std::move(what));
  }

  const Plan& plan;
  Network network;
  std::vector<Target> servers;  ///< those that were given, and those that they named
  bool was_welcomed = false;
  std::string last_trouble;

  bool is_measuring = false;
  std::vector<float> latencies_ms;
  std::uint64_t client_turns = 0;
  std::uint64_t bytes_received = 0;
  Report report;
};

}  // namespace wreckon::loadtest
