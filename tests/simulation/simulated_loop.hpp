#pragma once

#include <deque>

#include "network.hpp"

namespace wreckon::simulation {

/// A loop whose tasks keep their order, and are late by chance. Any computation may be slow.
class SimulatedLoop final : public server::net::Loop {
 public:
  /// A descriptor's number is a position in `pipes`.
  SimulatedLoop(Timeline& timeline, const std::vector<std::shared_ptr<Pipe>>& pipes)
      : timeline_(timeline), pipes_(pipes) {}

  Time now() const override { return timeline_.now(); }
  void post(Task task) override;
  std::unique_ptr<server::net::Timer> make_timer(Task on_time) override;
  std::unique_ptr<server::net::Socket> make_socket(
      server::net::Descriptor descriptor, server::net::Socket::Observer& observer) override;
  std::optional<Duration> compute(server::net::Computation& computation) override;
  void compute_in_background(server::net::Computation& computation) override;

  /// Runs all that has been posted, at once. False if there was nothing.
  bool drain();

 private:
  void run_next();
  void after(Duration delay, Task task);

  Timeline& timeline_;
  const std::vector<std::shared_ptr<Pipe>>& pipes_;
  std::deque<Task> posted_;
  server::net::Computation* overran_ = nullptr;
  bool is_scheduled_ = false;
  std::shared_ptr<bool> is_alive_ = std::make_shared<bool>(true);
};

}  // namespace wreckon::simulation
