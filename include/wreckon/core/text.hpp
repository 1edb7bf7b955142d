#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace wreckon {

/// Whether UTF-8 text has more than `most` characters, counted as JSON Schema counts them.
inline bool is_longer_than(std::string_view text, std::size_t most) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return text.size() > most &&
         static_cast<std::size_t>(std::ranges::count_if(text, starts_character)) > most;
}

/// Without the mark that some editors put at the start of UTF-8 text.
constexpr std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace wreckon
