#pragma once

#include <optional>
#include <stdexcept>
#include <string_view>

namespace wreckon::store {

/// `read(stored)`, or nothing if the bytes are damaged. One damaged row must not stop the others.
template <class Read>
auto unless_damaged(Read read, std::string_view stored)
    -> std::optional<decltype(read(stored))> try {
  return read(stored);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace wreckon::store
