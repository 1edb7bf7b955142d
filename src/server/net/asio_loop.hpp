#pragma once

#include <string>

#include "net/loop.hpp"
#include "net/peer.hpp"

namespace boost::asio {
class io_context;
}

namespace wreckon::server::net {

class LoopThreads;

/// The real loop, on threads of its own, of which one at a time runs tasks.
class AsioLoop final : public Loop {
 public:
  /// `name` is its threads'.
  explicit AsioLoop(const std::string& name);
  ~AsioLoop() override;

  Time now() const override { return std::chrono::steady_clock::now(); }
  void post(Task task) override;
  std::unique_ptr<Timer> make_timer(Task on_time) override;
  std::unique_ptr<Socket> make_socket(Descriptor descriptor, Socket::Observer& observer) override;
  std::optional<Duration> compute(Computation& computation) override;
  void compute_in_background(Computation& computation) override;

  /// From another thread: returns once `task`, and so all that was posted before it, has run.
  void run_and_wait(const Task& task = [] {});
  /// Stops the loop. False if a computation is still running, which destruction would wait for.
  bool stop();

  boost::asio::io_context& context() { return *context_; }

 private:
  void run();

  std::unique_ptr<boost::asio::io_context> context_;
  std::unique_ptr<LoopThreads> threads_;
};

/// Whether only this machine could reach a listener on HOST:PORT.
bool is_loopback(const std::string& address);

/// Use it in its loop's tasks.
class Listener {
 public:
  /// Returns false to have the socket closed.
  using Accept = std::function<bool(Descriptor, const Peer&)>;

  /// `address` is HOST:PORT. A peer that stops answering is dropped after `dead_after`. Throws
  /// std::runtime_error if it cannot listen.
  Listener(AsioLoop& loop, const std::string& address, std::chrono::seconds dead_after,
           Accept accept);
  ~Listener();

  int port() const;

 private:
  struct Acceptor;
  std::shared_ptr<Acceptor> acceptor_;
};

}  // namespace wreckon::server::net
