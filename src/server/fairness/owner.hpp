#pragma once

#include <string>

#include "net/peer.hpp"

// Who is charged for work, memory, match slots and disk. The names are stored with matches, and
// operators see them.
namespace wreckon::server {

using Owner = std::string;

/// For the server's own work and matches, and those from before matches had owners.
inline const Owner no_owner;

inline Owner owner_of_account(const std::string& account) { return "account:" + account; }
inline Owner owner_of_address(const net::Peer& peer) { return "address:" + peer.network(); }

/// Each has a share to itself, since the backend makes matches for all of its players.
inline Owner owner_of_backend_match(const std::string& match) { return "backend:" + match; }

/// A guest is anyone, so their address pays. Loopback is the operator's own machine, where each
/// guest counts as an address, so that a load test needs no other limits.
inline Owner owner_of_guest(const std::string& player, const net::Peer& peer) {
  return peer.is_local() ? "local:" + player : owner_of_address(peer);
}

/// Whose time a quick-play match takes. It is apart from the owner's other work, so that they
/// cannot slow the match for the strangers who were put into it.
inline Owner quick_play_share(const Owner& owner) { return "quick_play:" + owner; }

inline bool is_owner(const std::string& text) {
  return text.starts_with("account:") || text.starts_with("address:") ||
         text.starts_with("local:") || text.starts_with("backend:");
}

}  // namespace wreckon::server
