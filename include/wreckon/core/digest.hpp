#pragma once

#include <string>
#include <string_view>

namespace wreckon {

/// The first 128 bits of the SHA-256 of `bytes`, as 32 hex digits.
std::string digest(std::string_view bytes);

}  // namespace wreckon
