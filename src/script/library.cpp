#include <lualib.h>

#include <array>

#include "key_order.hpp"
#include "sandbox.hpp"

// The parts of Lua's library that would differ from run to run, or escape the limits.
namespace wreckon::script {
namespace {

/// Lua's own sort takes pivots from the clock, and so orders equal items differently each time.
constexpr std::string_view stable_sort_source = R"(
function table.sort(list, before)
  before = before or function(a, b) return a < b end
  local count, from, to, width = #list, list, {}, 1
  while width < count do
    for first = 1, count, 2 * width do
      local left, right = first, first + width
      local middle = right <= count and right or count + 1
      local last = right + width <= count and right + width - 1 or count
      for i = first, last do
        if left < middle and (right > last or not before(from[right], from[left])) then
          to[i], left = from[left], left + 1
        else
          to[i], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for i = 1, count do list[i] = from[i] end
end)";

int next_in_order(lua_State* lua) {
  constexpr double steps_per_key = 4;
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const auto after = lua_isnil(lua, 2) ? std::nullopt : std::optional(rank_of_key(lua, 2));
  std::optional<KeyRank> least;
  double keys = 0;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; ++keys) {
    lua_pop(lua, 1);
    const KeyRank rank = rank_of_key(lua, -1);
    if ((after && rank <= *after) || (least && rank >= *least)) continue;
    least = rank;
    lua_copy(lua, -1, 2);
  }
  charge(lua, keys * steps_per_key);
  if (!least) {
    lua_pushnil(lua);
    return 1;
  }
  lua_pushvalue(lua, 2);
  lua_rawget(lua, 1);
  return 2;
}

/// Its upvalues are the table, its sorted keys, and how many of those it has been through.
int next_of_sorted_keys(lua_State* lua) {
  for (lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));;) {
    lua_settop(lua, 0);
    lua_pushinteger(lua, ++done);
    lua_replace(lua, lua_upvalueindex(3));
    if (lua_rawgeti(lua, lua_upvalueindex(2), done) == LUA_TNIL) return 1;
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
  }
}

int pairs_in_order(lua_State* lua) {
  lua_settop(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_insert(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  if (handle_at(lua, 1)) expand_handle(lua, 1);
  luaL_checktype(lua, 1, LUA_TTABLE);
  push_sorted_keys(lua, 1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_of_sorted_keys, 3);
  return 1;
}

/// Replaces a value that Lua would show as an address with a string.
void hide_address(lua_State* lua, int index) {
  if (lua_topointer(lua, index) == nullptr && !lua_islightuserdata(lua, index)) return;
  if (lua_type(lua, index) == LUA_TSTRING) return;
  if (luaL_callmeta(lua, index, "__tostring") == 0) push_text(lua, describe_at(lua, index));
  if (lua_isstring(lua, -1) == 0) fail(lua, "__tostring must return a string");
  lua_replace(lua, index);
}

int tostring_without_address(lua_State* lua) {
  luaL_checkany(lua, 1);
  hide_address(lua, 1);
  luaL_tolstring(lua, 1, nullptr);
  return 1;
}

/// Its upvalue is Lua's own.
int format_without_address(lua_State* lua) {
  luaL_checkstring(lua, 1);
  const std::string_view form = text_at(lua, 1);
  for (std::size_t at = form.find('%'); at < form.size(); at = form.find('%', at + 1)) {
    at = std::min(form.find_first_not_of("-+ #.0123456789", at + 1), form.size());
    if (form.substr(at).starts_with('p')) fail(lua, "%p would differ from run to run");
  }
  for (int i = 2; i <= lua_gettop(lua); ++i) hide_address(lua, i);
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

int print_line(lua_State* lua) {
  constexpr double steps_per_line = 100;
  std::string line;
  for (int i = 1; i <= lua_gettop(lua); ++i) {
    hide_address(lua, i);
    luaL_tolstring(lua, i, nullptr);
    line.append(i > 1 ? " " : "").append(text_at(lua, -1));
    charge(lua, text_at(lua, -1).size());
    lua_pop(lua, 1);
  }
  charge(lua, steps_per_line);
  if (const auto& printed = Sandbox::of(lua).listener().printed) printed(one_line(line));
  return 0;
}

int pcall_within_limits(lua_State* lua) {
  // Each error is a C++ exception, which takes microseconds.
  constexpr double steps_per_error = 500;
  luaL_checkany(lua, 1);
  const bool succeeded = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0) == LUA_OK;
  charge(lua, succeeded ? 0 : steps_per_error);
  luaL_checkstack(lua, 1, nullptr);
  lua_pushboolean(lua, static_cast<int>(succeeded));
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

int random_from_dice(lua_State* lua) {
  const std::uint64_t bits = host_of(lua).roll_dice();
  if (lua_gettop(lua) == 0) {
    lua_pushnumber(lua, static_cast<double>(bits >> 11U) * 0x1p-53);  // a double holds 53 bits
    return 1;
  }
  const bool has_low = lua_gettop(lua) > 1;
  const lua_Integer low = has_low ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, has_low ? 2 : 1);
  luaL_argcheck(lua, low <= high, has_low ? 2 : 1, "interval is empty");
  const std::uint64_t count = static_cast<std::uint64_t>(high) - low + 1;  // 0 for all of them
  lua_pushinteger(lua, static_cast<lua_Integer>(low + (count == 0 ? bits : bits % count)));
  return 1;
}

void set_in(lua_State* lua, const char* table, const char* name, lua_CFunction function) {
  lua_getglobal(lua, table);
  function != nullptr ? lua_pushcfunction(lua, function) : lua_pushnil(lua);
  lua_setfield(lua, -2, name);
  lua_pop(lua, 1);
}

}  // namespace

void open_library(lua_State* lua) {
  for (const auto& [name, open] : {luaL_Reg{"_G", luaopen_base},
                                   {"math", luaopen_math},
                                   {"string", luaopen_string},
                                   {"table", luaopen_table},
                                   {"utf8", luaopen_utf8}}) {
    luaL_requiref(lua, name, open, 1);
    lua_pop(lua, 1);
  }
  for (const char* name : {"collectgarbage", "dofile", "load", "loadfile", "warn", "xpcall"})
    set_in(lua, "_G", name, nullptr);
  for (const char* name : {"dump", "pack", "packsize", "unpack"})
    set_in(lua, "string", name, nullptr);
  set_in(lua, "math", "randomseed", nullptr);
  set_in(lua, "math", "random", random_from_dice);
  set_in(lua, "_G", "next", next_in_order);
  set_in(lua, "_G", "pairs", pairs_in_order);
  set_in(lua, "_G", "pcall", pcall_within_limits);
  set_in(lua, "_G", "print", print_line);
  set_in(lua, "_G", "tostring", tostring_without_address);

  lua_getglobal(lua, "string");
  wrap(lua, "format", format_without_address);
  lua_pop(lua, 1);

  meter_library(lua);
  luaL_loadbuffer(lua, stable_sort_source.data(), stable_sort_source.size(), "=library");
  lua_call(lua, 0, 0);
}

}  // namespace wreckon::script
