#pragma once

#include <cstdint>
#include <string_view>

namespace wreckon::store {

/// A checksum that is cheap enough to take of every turn's state, and the same in every release.
std::uint32_t fingerprint(std::string_view bytes);

}  // namespace wreckon::store
