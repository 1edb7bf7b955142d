#pragma once

#include <string>

#include "services.hpp"

namespace wreckon::server {

/// Keeps a race for newcomers to watch, called "demo", and one with an open seat, called "play".
/// Use it on the loader's thread.
class Demo {
 public:
  explicit Demo(Services& services);

 private:
  void replenish();
  void keep(const std::string& alias, int players);

  Services& services_;
  net::Timer timer_;
  int being_created_ = 0;
};

void log_demo_directions(const store::Address& address);

}  // namespace wreckon::server
