#include "sessions/players.hpp"

#include <arpa/inet.h>

#include <utility>

namespace wreckon::server {
namespace {

/// An IPv6 host may use any address of its /64, so those count as one.
std::string counted_address(const net::Peer& peer) {
  constexpr std::size_t network_bytes = 8;
  in6_addr address{};
  const bool is_ipv6 = inet_pton(AF_INET6, peer.address.c_str(), &address) == 1;
  if (!is_ipv6 || IN6_IS_ADDR_V4MAPPED(&address)) return peer.address;
  return {address.s6_addr, address.s6_addr + network_bytes};
}

}  // namespace

bool Players::arrive(const net::Peer& peer) {
  const std::scoped_lock lock(mutex_);
  const int from_there = peer.is_local ? 0 : ++by_address_[counted_address(peer)];
  return ++connections_ <= limits_.connections && from_there <= limits_.connections_per_address;
}

void Players::depart(const net::Peer& peer) {
  const std::scoped_lock lock(mutex_);
  --connections_;
  if (peer.is_local) return;
  const auto from_there = by_address_.find(counted_address(peer));
  if (--from_there->second == 0) by_address_.erase(from_there);
}

int Players::connections() const {
  const std::scoped_lock lock(mutex_);
  return connections_;
}

std::shared_ptr<Session> Players::sign_in(const std::string& player,
                                          std::shared_ptr<Session> session) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(by_player_[player], std::move(session));
}

void Players::sign_out(const std::string& player, const Session& session) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_player_.find(player);
  if (found != by_player_.end() && found->second.get() == &session) by_player_.erase(found);
}

std::shared_ptr<Session> Players::session_of(const std::string& player) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_player_.find(player);
  return found == by_player_.end() ? nullptr : found->second;
}

}  // namespace wreckon::server
