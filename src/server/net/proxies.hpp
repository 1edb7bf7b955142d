#pragma once

#include <vector>

#include "net/peer.hpp"

namespace wreckon::server::net {

/// The proxies whose word on a client's address is taken. If the operator names none, they are
/// those on loopback: it has no limits of its own, so its word can only add some.
class Proxies {
 public:
  /// Each is an address or a range, such as 10.0.0.0/8. Throws std::runtime_error for others.
  explicit Proxies(const std::vector<std::string>& ranges);

  bool contains(const Peer& peer) const;
  /// The last address in an X-Forwarded-For that is no proxy's. Those before it are the client's
  /// own word.
  Peer client_behind(Peer proxy, std::string_view forwarded_for) const;

 private:
  struct Range {
    Peer first;
    int bits = 0;
  };

  std::vector<Range> ranges_;
};

/// What starts a connection in the PROXY protocol, version 1 or 2.
struct ProxyHeader {
  enum class Status { incomplete, invalid, complete };
  Status status = Status::incomplete;
  std::size_t size = 0;
  std::optional<Peer> client;  ///< absent for the proxy's own health check
};

ProxyHeader read_proxy_header(std::string_view bytes);

}  // namespace wreckon::server::net
