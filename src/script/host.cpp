#include "wreckon/script/host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <cstdlib>

#include "sandbox.hpp"
#include "wreckon/content/json_reader.hpp"

namespace wreckon::script {
namespace {

constexpr unsigned handle_id_bits = 32;

Handle checked_handle(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TLIGHTUSERDATA);
  return *handle_at(lua, 1);
}

int read_member(lua_State* lua) {
  const Handle handle = checked_handle(lua);
  const std::string_view name = lua_type(lua, 2) == LUA_TSTRING ? text_at(lua, 2) : "";
  Host& host = host_of(lua);
  if (host.push_member(lua, handle, name)) return 1;
  fail(lua, content::unknown_name(fmt::format("{} member", name_of(handle.kind)), name,
                                  host.member_names(handle.kind)));
}

int refuse_to_write_member(lua_State* lua) {
  fail(lua, fmt::format("{} is read only; change it with the match's methods, and keep your own "
                        "data in match.memory",
                        describe_at(lua, 1)));
}

}  // namespace

Host& host_of(lua_State* lua) {
  Host* const host = Sandbox::of(lua).host();
  if (host == nullptr) fail(lua, "there is no match yet; do this in start, turn or goal");
  return *host;
}

void fail(lua_State* lua, const std::string& message) {
  push_text(lua, message);
  lua_error(lua);
  std::abort();  // never reached, which lua.h does not say
}

void charge(lua_State* lua, double steps) { Sandbox::of(lua).charge(steps); }

void push_callback(lua_State* lua, Callback callback) {
  Sandbox::push_mode(lua);
  push_text(lua, name_of(callback));
  lua_gettable(lua, -2);
  lua_remove(lua, -2);
  if (!lua_isfunction(lua, -1)) return;
  lua_Debug function{};
  lua_pushvalue(lua, -1);
  lua_getinfo(lua, ">S", &function);
  Sandbox::of(lua).blame_line(std::max(function.linedefined, 0));
}

void push_handle(lua_State* lua, Handle handle) {
  const auto bits = static_cast<std::uint64_t>(handle.kind) << handle_id_bits | handle.id;
  lua_pushlightuserdata(lua, std::bit_cast<void*>(bits));
}

std::optional<Handle> handle_at(lua_State* lua, int index) {
  if (!lua_islightuserdata(lua, index)) return std::nullopt;
  const auto bits = std::bit_cast<std::uint64_t>(lua_touserdata(lua, index));
  return Handle{static_cast<HandleKind>(bits >> handle_id_bits), static_cast<std::uint32_t>(bits)};
}

void open_handles(lua_State* lua) {
  constexpr std::array<luaL_Reg, 3> methods{
      {{"__index", read_member}, {"__newindex", refuse_to_write_member}, {}}};
  push_handle(lua, {});
  lua_newtable(lua);
  luaL_setfuncs(lua, methods.data(), 0);
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

void expand_handle(lua_State* lua, int index) {
  const Handle handle = *handle_at(lua, index);
  Host& host = host_of(lua);
  lua_newtable(lua);
  for (const std::string& name : host.member_names(handle.kind)) {
    if (host.push_member(lua, handle, name)) lua_setfield(lua, -2, name.c_str());
  }
  lua_replace(lua, index);
}

void push_number(lua_State* lua, double number) {
  constexpr double exact_integers = 0x1p53;
  if (std::abs(number) < exact_integers && number == std::trunc(number)) {
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
  } else {
    lua_pushnumber(lua, number);
  }
}

std::string_view text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* const text = lua_tolstring(lua, index, &size);
  return {text, size};
}

std::string describe_at(lua_State* lua, int index) {
  if (const auto handle = handle_at(lua, index))
    return fmt::format("{} {}", name_of(handle->kind), handle->id);
  if (lua_isnoneornil(lua, index)) return "nil";
  if (lua_isboolean(lua, index)) return lua_toboolean(lua, index) != 0 ? "true" : "false";
  if (lua_isinteger(lua, index) != 0) return std::to_string(lua_tointeger(lua, index));
  if (lua_type(lua, index) == LUA_TNUMBER) return fmt::format("{}", lua_tonumber(lua, index));
  if (lua_type(lua, index) == LUA_TSTRING) return content::in_quotes(text_at(lua, index));
  return fmt::format("a {}", luaL_typename(lua, index));
}

std::string one_line(std::string_view text) {
  std::string line = boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  return line;
}

}  // namespace wreckon::script
