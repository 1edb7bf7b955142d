#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace wreckon {

/// A value made on first use, from any thread. `T` need be complete only where `get` is called.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& get(const Arguments&... arguments) const {
    // A lock on every call would have all threads fight for one cache line.
    if (const T* made = made_.load(std::memory_order_acquire)) return *made;
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::make_shared<const T>(arguments...);
    made_.store(value_.get(), std::memory_order_release);
    return *value_;
  }

 private:
  mutable std::atomic<const T*> made_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> value_;
};

}  // namespace wreckon
