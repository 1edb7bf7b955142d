#pragma once

#include <optional>

#include "net/asio_loop.hpp"
#include "process/node.hpp"

namespace wreckon::server {

/// Throws std::runtime_error if these settings would let others in by accident.
void check_access(const Settings& settings);

/// The server's ports. Use it on the thread of the loop that it is given.
class Listeners {
 public:
  static constexpr std::size_t most_admin_calls = 128;  ///< at once

  /// Throws std::runtime_error if a port is taken, or would be open to others by accident.
  Listeners(Node& node, net::AsioLoop& loop);

  /// Where clients should go to reach this server.
  const store::Address& advertised() const { return advertised_; }
  void log_addresses() const;
  /// The line on standard output that says that the server is ready.
  void print_ports() const;
  /// From any thread.
  void reload_certificate();
  void close();

 private:
  void listen(std::optional<net::Listener>& listener, const std::string& address, bool is_http,
              bool has_proxy_header);
  bool admit_operator(net::Descriptor descriptor, bool is_tls);
  store::Address work_out_address() const;

  Node& node_;
  Services& services_;
  net::AsioLoop& loop_;
  std::optional<net::Certificate> certificate_;
  std::optional<net::Listener> tcp_;
  std::optional<net::Listener> http_;
  std::optional<net::Listener> admin_;
  std::vector<std::weak_ptr<net::Connection>> admin_calls_;
  store::Address advertised_;
};

}  // namespace wreckon::server
