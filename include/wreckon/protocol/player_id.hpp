#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

#include "wreckon/protocol/requests.hpp"

namespace wreckon::protocol {

inline constexpr const char* player_id_rule = "must be 1 to 64 letters, digits or -_.@:+";

inline bool is_player_id(std::string_view id) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_.@:+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !id.empty() && id.size() <= most_name_bytes && std::ranges::all_of(id, is_plain);
}

}  // namespace wreckon::protocol
