#include "roster.hpp"

#include <utility>

namespace wreckon::server {

bool Roster::arrive(const net::Peer& peer) {
  const std::scoped_lock lock(mutex_);
  const int from_there = peer.is_local ? 0 : ++by_address_[peer.address];
  return ++connections_ <= limits_.connections && from_there <= limits_.connections_per_address;
}

void Roster::depart(const net::Peer& peer) {
  const std::scoped_lock lock(mutex_);
  --connections_;
  if (!peer.is_local && --by_address_[peer.address] == 0) by_address_.erase(peer.address);
}

int Roster::connections() const {
  const std::scoped_lock lock(mutex_);
  return connections_;
}

std::shared_ptr<Session> Roster::sign_in(const std::string& player,
                                         std::shared_ptr<Session> session) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(by_player_[player], std::move(session));
}

void Roster::sign_out(const std::string& player, const Session& session) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_player_.find(player);
  if (found != by_player_.end() && found->second.get() == &session) by_player_.erase(found);
}

std::shared_ptr<Session> Roster::session_of(const std::string& player) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_player_.find(player);
  return found == by_player_.end() ? nullptr : found->second;
}

}  // namespace wreckon::server
