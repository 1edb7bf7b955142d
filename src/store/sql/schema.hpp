#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wreckon::store {

inline constexpr int format_version = 2;

/// Makes the tables, given an engine's types for text and for bytes.
std::string schema_script(std::string_view text, std::string_view blob);

/// Throws Unusable if this release cannot read the format.
void check_format(std::int64_t version);

}  // namespace wreckon::store
