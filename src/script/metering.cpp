#include <algorithm>
#include <cmath>

#include "sandbox.hpp"

// Steps are not counted inside a C function. So each that can take long is first charged for the
// most that it could do with its arguments.
namespace wreckon::script {
namespace {

using Cost = double (*)(lua_State*);

constexpr double scanned_bytes_per_step = 8;

std::string_view string_argument(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TSTRING ? text_at(lua, index) : "";
}

double cost_of_reading(lua_State* lua) {
  double bytes = 0;
  for (int i = 1; i <= lua_gettop(lua); ++i) bytes += string_argument(lua, i).size();
  return lua_gettop(lua) + bytes / scanned_bytes_per_step;
}

double cost_of_repeating(lua_State* lua) {
  return cost_of_reading(lua) + std::max(lua_tonumber(lua, 2), 0.0) / scanned_bytes_per_step;
}

/// Each place where a match may start is tried with every way to share the rest among the repeats.
double cost_of_matching(lua_State* lua) {
  luaL_checkstring(lua, 1);
  const double length = text_at(lua, 1).size();
  const std::string_view pattern = string_argument(lua, 2);
  double tries = 1;
  int choices = 0;
  const auto choose_a_place = [&] {
    ++choices;
    tries *= (length + choices) / choices;
  };
  choose_a_place();
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '?') tries *= 2;
    if (pattern[i] == '*' || pattern[i] == '+' || pattern[i] == '-') choose_a_place();
    if (pattern[i] != '%' || i + 1 == pattern.size()) continue;
    ++i;
    if (pattern[i] == 'b' || (pattern[i] >= '1' && pattern[i] <= '9')) choose_a_place();
  }
  const double steps_per_try = 1 + pattern.size() / scanned_bytes_per_step;
  return tries * steps_per_try / scanned_bytes_per_step;
}

double cost_of_finding(lua_State* lua) {
  if (lua_toboolean(lua, 4) == 0) return cost_of_matching(lua);
  return cost_of_reading(lua) * (1 + string_argument(lua, 2).size() / scanned_bytes_per_step);
}

double cost_of_substituting(lua_State* lua) {
  return cost_of_matching(lua) + string_argument(lua, 1).size() *
                                     (1 + string_argument(lua, 3).size() / scanned_bytes_per_step);
}

double list_length(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (luaL_getmetafield(lua, 1, "__len") != LUA_TNIL)
    fail(lua, "the table library does not take a table with __len");
  return static_cast<double>(lua_rawlen(lua, 1));
}

/// From the argument at `first` to the next, or to the end of the list.
double range_length(lua_State* lua, int first) {
  const double last = luaL_optnumber(lua, first + 1, list_length(lua));
  return std::max(last - luaL_optnumber(lua, first, 1) + 1, 0.0);
}

template <int Arguments>
double cost_of_shifting(lua_State* lua) {
  const double length = list_length(lua);
  return lua_gettop(lua) < Arguments ? 0 : std::abs(length - lua_tonumber(lua, 2));
}

/// Beyond 2^53 a double cannot tell how long a range is.
double cost_of_range(lua_State* lua, int first) {
  constexpr double rounding = 0x1p-50;
  return range_length(lua, first) + std::abs(lua_tonumber(lua, first)) * rounding;
}

double cost_of_copying(lua_State* lua) { return cost_of_range(lua, 2); }
double cost_of_joining(lua_State* lua) { return cost_of_range(lua, 3); }

/// Its upvalue is the function that does the work.
template <Cost CostOf>
int call_metered(lua_State* lua) {
  charge(lua, CostOf(lua));
  const int arguments = lua_gettop(lua);
  // One with no upvalue of its own is called in this frame, so that its errors have its name.
  if (lua_getupvalue(lua, lua_upvalueindex(1), 1) == nullptr)
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  lua_copy(lua, lua_upvalueindex(1), -1);
  lua_insert(lua, 1);
  lua_call(lua, arguments, LUA_MULTRET);
  return lua_gettop(lua);
}

/// Its upvalue is what Lua's `gmatch` gave. A search that failed is not made again for nothing.
int next_match(lua_State* lua) {
  lua_settop(lua, 0);
  if (lua_isnil(lua, lua_upvalueindex(1))) return 0;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_call(lua, 0, LUA_MULTRET);
  if (lua_gettop(lua) > 0) return lua_gettop(lua);
  lua_pushnil(lua);
  lua_replace(lua, lua_upvalueindex(1));
  return 0;
}

int gmatch_once(lua_State* lua) {
  lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  lua_pushcclosure(lua, next_match, 1);
  return 1;
}

/// Wraps these functions of the table at the top of the stack.
template <Cost CostOf>
void meter(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) wrap(lua, name, call_metered<CostOf>);
}

}  // namespace

void wrap(lua_State* lua, const char* name, lua_CFunction wrapper) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, wrapper, 1);
  lua_setfield(lua, -2, name);
}

void meter_library(lua_State* lua) {
  const int top = lua_gettop(lua);
  lua_pushglobaltable(lua);
  meter<cost_of_reading>(lua, {"tonumber"});

  lua_getglobal(lua, "string");
  wrap(lua, "gmatch", gmatch_once);
  meter<cost_of_reading>(lua, {"byte", "format", "lower", "reverse", "upper"});
  meter<cost_of_repeating>(lua, {"rep"});
  meter<cost_of_matching>(lua, {"gmatch", "match"});
  meter<cost_of_finding>(lua, {"find"});
  meter<cost_of_substituting>(lua, {"gsub"});

  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  meter<cost_of_reading>(lua,
                         {"__add", "__div", "__idiv", "__mod", "__mul", "__pow", "__sub", "__unm"});

  lua_getglobal(lua, "utf8");
  meter<cost_of_reading>(lua, {"codepoint", "len", "offset"});

  lua_getglobal(lua, "table");
  meter<cost_of_shifting<3>>(lua, {"insert"});
  meter<cost_of_shifting<2>>(lua, {"remove"});
  meter<cost_of_copying>(lua, {"move", "unpack"});
  meter<cost_of_joining>(lua, {"concat"});
  lua_settop(lua, top);
}

}  // namespace wreckon::script
