#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace wreckon::nav::sectors {

/// Remembers at most `capacity` values of a pure function, for any thread. When half is filled, it
/// forgets those that have not been used since that last happened.
template <class Key, class Value>
class SharedCache {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit SharedCache(std::size_t capacity) : generation_size_(capacity / 2) {}

  /// `make` runs unlocked, so that one thread's miss delays no other.
  template <class Make>
  Pointer get(const Key& key, const Make& make) const {
    std::unique_lock lock(mutex_);
    if (const auto known = young_.find(key); known != young_.end()) return known->second;
    const auto aged = old_.extract(key);
    lock.unlock();
    Pointer value = aged ? aged.mapped() : make();
    lock.lock();
    if (young_.size() >= generation_size_) {
      old_.swap(young_);
      young_.clear();
    }
    young_.emplace(key, value);
    return value;
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return young_.size() + old_.size();
  }

  void clear() const {
    const std::scoped_lock lock(mutex_);
    young_.clear();
    old_.clear();
  }

 private:
  std::size_t generation_size_;
  mutable std::mutex mutex_;
  mutable std::map<Key, Pointer> young_;
  mutable std::map<Key, Pointer> old_;
};

}  // namespace wreckon::nav::sectors
