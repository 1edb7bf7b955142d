#include "key_order.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>

namespace wreckon::script {

KeyRank rank_of_key(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  if (type == LUA_TBOOLEAN) return {0, static_cast<double>(lua_toboolean(lua, index))};
  if (type == LUA_TNUMBER) return {1, lua_tonumber(lua, index), lua_tointeger(lua, index)};
  if (type == LUA_TSTRING) return {.group = 2, .text = text_at(lua, index)};
  if (type == LUA_TFUNCTION) fail(lua, "a table with a function for a key has no order");
  // A handle's address is its number, and the heap gives each table a higher one than the last.
  return {.group = type == LUA_TTABLE ? 4 : 3,
          .integer = std::bit_cast<lua_Integer>(lua_topointer(lua, index))};
}

lua_Integer push_sorted_keys(lua_State* lua, int index) {
  constexpr std::size_t usual_keys = 16;
  constexpr std::size_t bytes_per_step = 64;
  const int table = lua_absindex(lua, index);
  luaL_checkstack(lua, 4, nullptr);
  boost::container::small_vector<std::pair<KeyRank, lua_Integer>, usual_keys> ranks;
  std::size_t bytes = 0;
  lua_createtable(lua, usual_keys / 2, 0);
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    lua_pop(lua, 1);
    ranks.emplace_back(rank_of_key(lua, -1), std::ssize(ranks) + 1);
    bytes += ranks.back().first.text.size();
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, std::ssize(ranks));
  }
  const std::size_t steps = (ranks.size() + bytes / bytes_per_step) * std::bit_width(ranks.size());
  charge(lua, steps);

  std::ranges::sort(ranks);
  lua_createtable(lua, static_cast<int>(ranks.size()), 0);
  lua_Integer count = 0;
  for (const auto& [rank, found_at] : ranks) {
    lua_rawgeti(lua, -2, found_at);
    lua_rawseti(lua, -2, ++count);
  }
  lua_remove(lua, -2);
  return count;
}

}  // namespace wreckon::script
