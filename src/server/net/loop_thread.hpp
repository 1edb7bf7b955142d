#pragma once

#include <string>
#include <thread>

#include "net/loop.hpp"

namespace wreckon::server {

/// A loop that runs on a thread of its own.
class LoopThread : public net::Loop {
 public:
  explicit LoopThread(const std::string& name);
  ~LoopThread() { finish(); }

  /// From another thread: returns once `task`, and so all that was posted before it, has run.
  void run_and_wait(const net::Task& task = [] {});
  /// Stops the loop and waits for its thread.
  void finish();

 private:
  void run_through_faults();

  std::thread thread_;
};

}  // namespace wreckon::server
