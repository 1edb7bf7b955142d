#include "fairness/connection_counts.hpp"

#include <algorithm>

namespace wreckon::server {

bool ConnectionCounts::has_own_limit(const net::Peer& peer) const {
  return !peer.is_local() && !proxies_.contains(peer);
}

ConnectionCounts::Verdict ConnectionCounts::arrive(const net::Peer& peer) {
  const std::scoped_lock lock(mutex_);
  const int from_there = has_own_limit(peer) ? ++by_address_[peer.network()] : 0;
  const int excess =
      std::max(++total_ - limits_.connections, from_there - limits_.connections_per_address);
  if (excess <= 0) return Verdict::accept;
  return excess <= most_refusals ? Verdict::refuse : Verdict::drop;
}

void ConnectionCounts::depart(const net::Peer& peer) {
  const std::scoped_lock lock(mutex_);
  --total_;
  if (!has_own_limit(peer)) return;
  const auto from_there = by_address_.find(peer.network());
  if (--from_there->second == 0) by_address_.erase(from_there);
}

int ConnectionCounts::total() const {
  const std::scoped_lock lock(mutex_);
  return total_;
}

}  // namespace wreckon::server
