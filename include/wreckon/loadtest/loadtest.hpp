#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace wreckon::loadtest {

struct Plan {
  /// HOST:PORT, or a URL with tcp, tls, ws or wss. Matches are dealt round them.
  std::vector<std::string> servers{"127.0.0.1:7777"};
  std::string key;
  std::filesystem::path ca;  ///< empty for the system's
  std::string setup = "{}";  ///< members of the `create` request
  int matches = 10;
  int players = 8;
  int warm_up_turns = 0;
  int turns = 30;     ///< measured, for each match; one that ends early is replaced
  int pace_ms = 0;    ///< from one turn's orders to the next's; 0 for as fast as the server goes
  bool fire = false;  ///< players ask for a preview, and take its best shot
  int sampled_players = 16;
  int time_out_s = 30;
  int server_pid = 0;  ///< a server on this machine, whose CPU and memory are measured too
};

struct Latency {
  double p50_ms = 0;
  double p90_ms = 0;
  double p99_ms = 0;
  double max_ms = 0;
};

struct Report {
  // These cover the measured turns.
  std::uint64_t turns = 0;
  double seconds = 0;
  Latency latency;  ///< from a match's last order to a player's `turn`
  double bytes_per_client_turn = 0;
  std::optional<double> server_cpu_us_per_turn;
  std::optional<double> server_kib_per_match;
  // These cover the whole run.
  int matches = 0;
  int states_checked = 0;
  int redirects = 0;
  int reconnections = 0;
  int faults = 0;  ///< things that a server must never do
  std::vector<std::string> first_faults;
};

/// Plays matches over real connections. Throws std::runtime_error if they cannot be played.
Report run(const Plan& plan);

}  // namespace wreckon::loadtest
