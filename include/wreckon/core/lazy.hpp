#pragma once

#include <memory>
#include <mutex>

namespace wreckon {

/// A value made on first use, from any thread. `T` need be complete only where `get` is called.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& get(const Arguments&... arguments) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::make_shared<const T>(arguments...);
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> value_;
};

}  // namespace wreckon
