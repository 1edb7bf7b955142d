#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "wreckon/core/refusal.hpp"

namespace wreckon::server {

/// Whether matches can be played, which needs a journal that takes writes. Safe from any thread.
class Health {
 public:
  bool is_ready() const { return !paused_ && !stopping_; }
  bool has_started() const { return started_; }
  bool is_stopping() const { return stopping_; }

  /// Why it is not ready.
  std::string trouble() const {
    const std::scoped_lock lock(mutex_);
    return stopping_ ? "the server is shutting down" : why_paused_;
  }

  void require_ready() const {
    if (!is_ready()) throw Refusal("paused", trouble());
  }

  void pause(const std::string& why) {
    const std::scoped_lock lock(mutex_);
    why_paused_ = why;
    paused_ = true;
  }
  void start() { started_ = true; }
  void resume() { paused_ = false; }
  void stop() { stopping_ = true; }

 private:
  mutable std::mutex mutex_;
  std::string why_paused_;
  std::atomic<bool> started_ = false;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> stopping_ = false;
};

}  // namespace wreckon::server
