#pragma once

#include <span>

#include "net/connection.hpp"
#include "services.hpp"

namespace wreckon::server {

/// A whole server, but for its process: it is given its loops, its journal and its connections. So
/// the daemon and the seeded simulation run the same one. Its loops must stop before it goes.
class Node {
 public:
  Node(const Settings& settings, store::Journal& journal, System& system, net::Loop& loader,
       std::span<net::Loop* const> worker_loops);

  Services& services() { return services_; }

  /// Starts the journal, whose matches then come by way of the loader. Set the services' `address`
  /// first. `on_report` is called, on any thread, when there is more for a webhook to send.
  void start(const Library& library, const Website& website, net::Task on_report = {});
  /// From one thread. False if the connection should be closed without a word.
  bool accept(net::Descriptor descriptor, const net::Peer& peer, net::ConnectionOptions options);

  // To stop: `stop_playing`, wait for the workers, stop the journal, and `dismiss_everyone`.
  void stop_playing();
  void dismiss_everyone(const std::optional<store::Address>& successor);

 private:
  store::Events journal_events();
  void pause(const std::string& why);
  void resume();
  void receive(const store::Lease& lease, const store::Message& message);
  void hear(const std::string& body);

  Services services_;
  std::size_t accepted_ = 0;
  net::Time paused_at_;
};

}  // namespace wreckon::server
