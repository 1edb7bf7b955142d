#pragma once

#include <string>

#include "services.hpp"

namespace wreckon::server {

/// Keeps a race for newcomers to watch, called "demo", and one with an open seat, called "play".
/// Use it on the loader's thread.
class Demo {
 public:
  explicit Demo(Services& services);

  /// From any thread: whether the matches that it asked for are there.
  bool is_settled() const { return being_created_ == 0; }

 private:
  void replenish();
  void keep(const std::string& alias, int players);

  Services& services_;
  std::unique_ptr<net::Timer> timer_;
  std::atomic<int> being_created_ = 0;
};

void log_demo_directions(const store::Address& address);

}  // namespace wreckon::server
