#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "net/proxies.hpp"
#include "wreckon/server/settings.hpp"

namespace wreckon::server {

/// How many connections there are, and from where. Safe from any thread.
class ConnectionCounts {
 public:
  /// Telling a client that it is refused takes a connection too, so only so many are told at once.
  static constexpr int most_refusals = 64;
  enum class Verdict { accept, refuse, drop };

  ConnectionCounts(const Limits& limits, const net::Proxies& proxies)
      : limits_(limits), proxies_(proxies) {}

  /// Counts a new connection until `depart`, whatever the verdict.
  Verdict arrive(const net::Peer& peer);
  void depart(const net::Peer& peer);
  int total() const;

 private:
  bool has_own_limit(const net::Peer& peer) const;

  const Limits& limits_;
  const net::Proxies& proxies_;
  mutable std::mutex mutex_;
  int total_ = 0;
  std::unordered_map<std::string, int> by_address_;
};

}  // namespace wreckon::server
