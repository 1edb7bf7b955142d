#pragma once

#include <compare>

#include "wreckon/script/host.hpp"

// Lua's own order of keys differs from process to process, so tables are walked in this one.
namespace wreckon::script {

struct KeyRank {
  int group = 0;
  double number = 0;
  lua_Integer integer = 0;  ///< tells apart those that a double would not
  std::string_view text;

  auto operator<=>(const KeyRank&) const = default;
};

KeyRank rank_of_key(lua_State* lua, int index);

}  // namespace wreckon::script
