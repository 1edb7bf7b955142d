#pragma once

#include <utility>

namespace wreckon::store {

/// Calls a callback, unless it is empty.
template <class Callback, class... Arguments>
void notify(const Callback& callback, Arguments&&... arguments) {
  if (callback) callback(std::forward<Arguments>(arguments)...);
}

}  // namespace wreckon::store
