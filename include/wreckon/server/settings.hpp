#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "wreckon/game/setup.hpp"
#include "wreckon/store/options.hpp"

namespace wreckon::server {

/// Who may connect, and what they may do.
struct Access {
  std::string key;  ///< asked of everyone who has no account's token
  bool is_public = false;
  bool only_accounts_create = false;
  std::string admin_key;
  std::vector<std::string> origins;  ///< other sites whose pages may connect
  /// Addresses and ranges that may name a client's address. With none, loopback may.
  std::vector<std::string> proxies;
  /// On these ports, the proxies do so in the PROXY protocol.
  bool listen_has_proxy_header = false;
  bool http_has_proxy_header = false;
  std::filesystem::path certificate;
  std::filesystem::path certificate_key;
};

/// Each default is well above real use.
struct Limits {
  std::size_t line_bytes = 64 << 10;
  std::size_t queue_bytes = 4 << 20;
  int requests_per_s = 1000;
  int chat_per_minute = 30;  ///< lines, for each seat; 0 for no chat
  int connections = 50'000;
  int connections_per_address = 1000;  ///< loopback has no such limit
  int guests_per_address = 1000;       ///< new ones, an hour; nor has it this one
  int matches = 20'000;
  int matches_per_player = 256;
  int cars = 512;
  int turns = game::most_turns;
  int least_pace_ms = 0;
  int turn_ms = 60'000;  ///< that one turn may take to compute
  // An owner is an account, or an address with all its guests.
  int matches_per_owner = 1000;
  int match_mib_per_owner = 64;
  int queue_mib_per_owner = 64;

  std::int64_t match_bytes_per_owner() const { return std::int64_t{match_mib_per_owner} << 20; }
  std::int64_t queue_bytes_per_owner() const { return std::int64_t{queue_mib_per_owner} << 20; }
};

struct TimeOuts {
  int hello_ms = 20'000;
  int idle_ms = 1'800'000;  ///< for a silent connection that is in no match
  int dead_ms = 60'000;     ///< for a peer whose machine stops answering
  int abandoned_ms = 600'000;
  int vanished_ms = 30'000;  ///< for a player who has lost their connection to a match
  int finished_ms = 120'000;
};

struct Webhook {
  std::string url;  ///< empty for none; it may hold a password
  std::vector<std::string> secrets;
  std::filesystem::path trusted;  ///< a certificate, beside the system's authorities
};

struct Settings {
  std::string listen = "127.0.0.1:7777";
  std::string http = "127.0.0.1:7780";  ///< or "none"
  std::string admin;                    ///< empty for none
  std::string advertise;
  std::string advertise_url;
  std::filesystem::path paths;       ///< empty for the shipped maps
  std::filesystem::path catalogue;   ///< empty for the shipped one
  std::filesystem::path quick_play;  ///< empty for the shipped one, with the shipped maps
  int threads = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  bool demo = false;
  int deadline_ms = 30'000;
  int pace_ms = 1000;
  std::string log_level = "info";
  bool log_as_json = false;
  store::Options journal;
  Webhook webhook;
  Access access;
  Limits limits;
  TimeOuts time_outs;
};

}  // namespace wreckon::server
