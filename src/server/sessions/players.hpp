#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "net/loop.hpp"
#include "wreckon/server/settings.hpp"

namespace wreckon::server {

class Session;

/// Who is connected. Safe from any thread.
class Players {
 public:
  explicit Players(const Limits& limits) : limits_(limits) {}

  /// Counts a new connection until `depart`, and says whether it is within the limits.
  bool arrive(const net::Peer& peer);
  void depart(const net::Peer& peer);
  int connections() const;

  /// Makes `session` the player's one connection, and returns the one that it replaces, if any.
  std::shared_ptr<Session> sign_in(const std::string& player, std::shared_ptr<Session> session);
  void sign_out(const std::string& player, const Session& session);
  std::shared_ptr<Session> session_of(const std::string& player) const;

 private:
  const Limits& limits_;
  mutable std::mutex mutex_;
  int connections_ = 0;
  std::unordered_map<std::string, int> by_address_;
  std::unordered_map<std::string, std::shared_ptr<Session>> by_player_;
};

}  // namespace wreckon::server
