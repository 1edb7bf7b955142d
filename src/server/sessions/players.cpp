#include "sessions/players.hpp"

#include <utility>

namespace wreckon::server {

std::shared_ptr<Member> Players::exchange(const std::string& player,
                                          const std::shared_ptr<Member>& next) {
  const std::scoped_lock lock(mutex_);
  sweeper_.sweep(connections_);
  return std::exchange(connections_[player], next).lock();
}

void Players::sign_in(const std::string& player, const std::shared_ptr<Member>& connection) {
  const std::shared_ptr<Member> earlier = exchange(player, connection);
  if (earlier && earlier != connection)
    earlier->evict({"replaced", "this player has connected again"});
}

bool Players::kick(const std::string& player) {
  const std::shared_ptr<Member> connection = exchange(player, nullptr);
  if (connection) connection->evict(kicked_notice());
  return connection != nullptr;
}

}  // namespace wreckon::server
