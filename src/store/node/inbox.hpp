#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "platform.hpp"

namespace wreckon::store {

/// Work that any thread leaves for one worker.
template <class Item>
class Inbox {
 public:
  explicit Inbox(Worker& worker) : worker_(worker) {}

  void push(Item item) {
    std::unique_lock lock(mutex_);
    items_.push_back(std::move(item));
    if (items_.size() > 1) return;
    lock.unlock();
    worker_.wake();
  }

  std::vector<Item> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(items_, {});
  }

 private:
  Worker& worker_;
  std::mutex mutex_;
  std::vector<Item> items_;
};

}  // namespace wreckon::store
