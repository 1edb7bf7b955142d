#pragma once

#include <string>
#include <string_view>

namespace wreckon::store {

/// Levels of zstd.
enum class Effort {
  brief = -1,   ///< for what the next turn replaces
  lasting = 1,  ///< for what is kept
};

std::string compress(std::string_view bytes, Effort effort);
/// Throws std::runtime_error if `packed` is damaged.
std::string decompress(std::string_view packed);

}  // namespace wreckon::store
