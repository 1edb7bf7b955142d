#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "fairness/sweeper.hpp"
#include "matches/member.hpp"

namespace wreckon::server {

/// Each player's one connection to this node. Safe from any thread.
class Players {
 public:
  /// Closes the player's earlier connection, if there is one.
  void sign_in(const std::string& player, const std::shared_ptr<Member>& connection);
  /// The player has signed in on another node.
  void displace(const std::string& player) { sign_in(player, nullptr); }
  /// Closes the player's connection, and says whether there was one.
  bool kick(const std::string& player);

 private:
  std::shared_ptr<Member> exchange(const std::string& player, const std::shared_ptr<Member>& next);

  std::mutex mutex_;
  std::unordered_map<std::string, std::weak_ptr<Member>> connections_;
  Sweeper sweeper_;
};

}  // namespace wreckon::server
