#pragma once

#include <mutex>

namespace wreckon::store {

/// A value that any thread may use: `->` holds its lock until the end of the expression.
template <class T>
class Locked {
 public:
  template <class... Arguments>
  explicit Locked(Arguments&&... arguments) : value_(std::forward<Arguments>(arguments)...) {}

  struct Access {
    T* operator->() const { return &value; }
    std::unique_lock<std::mutex> lock;
    T& value;
  };
  Access operator->() const { return {std::unique_lock(mutex_), value_}; }

 private:
  mutable std::mutex mutex_;
  mutable T value_;
};

}  // namespace wreckon::store
