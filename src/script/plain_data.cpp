#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <cmath>

#include "limits.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/script/host.hpp"

// Lua values on their way into the journal, and to clients.
namespace wreckon::script {
namespace {

/// These are stored, so they grow only at the end.
enum class DataTag { no, yes, integer, real, text, handle, table };

/// Walks a value, and knows the way to where it is, for messages.
class DataWalk {
 public:
  DataWalk(lua_State* lua, std::string_view name, std::size_t most_bytes)
      : lua_(lua), name_(name), most_bytes_(most_bytes) {}

  [[noreturn]] void refuse(std::string_view why) const {
    std::string where(name_);
    for (const int key : keys_) {
      where += lua_type(lua_, key) == LUA_TSTRING ? "." + one_line(text_at(lua_, key))
                                                  : "[" + describe_at(lua_, key) + "]";
    }
    fail(lua_, fmt::format("{} {}", where, why));
  }

  /// Refuses all but plain data, and counts its size.
  void admit(int index) {
    constexpr std::size_t bytes_per_value = 8;
    const int type = lua_type(lua_, index);
    const auto handle = handle_at(lua_, index);
    if (type == LUA_TFUNCTION || (handle && handle->kind == HandleKind::event))
      refuse(fmt::format("is {}, which is not plain data", handle ? "an event" : "a function"));
    if (type == LUA_TTABLE && lua_getmetatable(lua_, index) != 0)
      refuse("has a metatable, so it is not plain data");
    bytes_ += bytes_per_value + (type == LUA_TSTRING ? lua_rawlen(lua_, index) : 0);
    if (bytes_ > most_bytes_)
      fail(lua_, fmt::format("{} is larger than {} bytes", name_, most_bytes_));
  }

  /// Calls `visit(key, value)` with stack indexes. The table's sorted keys are at the top.
  template <class Visit>
  void for_each_entry(int table, lua_Integer count, Visit visit) {
    if (keys_.size() == most_data_depth)
      refuse(fmt::format("is over {} tables deep; does a table hold itself?", most_data_depth));
    luaL_checkstack(lua_, 4, nullptr);
    const int keys = lua_gettop(lua_);
    for (lua_Integer i = 1; i <= count; ++i) {
      if (lua_rawgeti(lua_, keys, i) == LUA_TTABLE) refuse("has a table for a key");
      lua_pushvalue(lua_, -1);
      lua_rawget(lua_, table);
      keys_.push_back(keys + 1);
      visit(keys + 1, keys + 2);
      keys_.pop_back();
      lua_settop(lua_, keys);
    }
    lua_pop(lua_, 1);
  }

  lua_State* lua() const { return lua_; }

 private:
  lua_State* lua_;
  std::string_view name_;
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::vector<int> keys_;
};

void pack_value(DataWalk& walk, int index, codec::Writer& out) {
  lua_State* const lua = walk.lua();
  const auto write = [&](const auto&... parts) { (out.write(parts), ...); };
  walk.admit(index);
  if (const auto handle = handle_at(lua, index))
    return write(DataTag::handle, handle->kind, handle->id);
  if (lua_isboolean(lua, index))
    return write(lua_toboolean(lua, index) != 0 ? DataTag::yes : DataTag::no);
  if (lua_isinteger(lua, index) != 0) return write(DataTag::integer, lua_tointeger(lua, index));
  if (lua_type(lua, index) == LUA_TNUMBER) return write(DataTag::real, lua_tonumber(lua, index));
  if (lua_type(lua, index) == LUA_TSTRING)
    return write(DataTag::text, std::string(text_at(lua, index)));
  const lua_Integer count = push_sorted_keys(lua, index);
  write(DataTag::table, count);
  walk.for_each_entry(index, count, [&](int key, int value) {
    pack_value(walk, key, out);
    pack_value(walk, value, out);
  });
}

template <class T>
T read_next(codec::Reader& in) {
  T value{};
  in.read(value);
  return value;
}

void unpack_value(lua_State* lua, codec::Reader& in) {
  const auto tag = read_next<DataTag>(in);
  if (tag == DataTag::no || tag == DataTag::yes)
    return lua_pushboolean(lua, tag == DataTag::yes ? 1 : 0);
  if (tag == DataTag::integer) return lua_pushinteger(lua, read_next<lua_Integer>(in));
  if (tag == DataTag::real) return lua_pushnumber(lua, read_next<double>(in));
  if (tag == DataTag::text) return push_text(lua, read_next<std::string>(in));
  if (tag == DataTag::handle)
    return push_handle(lua, {read_next<HandleKind>(in), read_next<std::uint32_t>(in)});
  const int count = read_next<int>(in);
  luaL_checkstack(lua, 3, nullptr);
  lua_createtable(lua, 0, count);
  for (int i = 0; i < count; ++i) {
    unpack_value(lua, in);
    unpack_value(lua, in);
    lua_rawset(lua, -3);
  }
}

bool is_list(lua_State* lua, int table, lua_Integer count) {
  bool whole = count > 0;
  for (lua_Integer i = 1; i <= count && whole; ++i) {
    whole = lua_rawgeti(lua, table, i) != LUA_TNIL;
    lua_pop(lua, 1);
  }
  return whole;
}

content::Json json_of_value(DataWalk& walk, int index) {
  using content::Json;
  lua_State* const lua = walk.lua();
  walk.admit(index);
  if (const auto handle = handle_at(lua, index)) return Json::of_string(std::to_string(handle->id));
  if (lua_isnil(lua, index)) return {};
  if (lua_isboolean(lua, index)) return Json::of_boolean(lua_toboolean(lua, index) != 0);
  if (lua_type(lua, index) == LUA_TSTRING)
    return Json::of_string(boost::locale::conv::utf_to_utf<char>(std::string(text_at(lua, index))));
  if (lua_type(lua, index) == LUA_TNUMBER) {
    if (!std::isfinite(lua_tonumber(lua, index))) walk.refuse("is not a finite number");
    return Json::of_number(lua_tonumber(lua, index));
  }
  const lua_Integer count = push_sorted_keys(lua, index);
  Json json = is_list(lua, index, count) ? Json::array() : Json::object();
  walk.for_each_entry(index, count, [&](int key, int value) {
    if (json.kind == Json::Kind::array) return void(json.add(json_of_value(walk, value)));
    const Json named = json_of_value(walk, key);
    std::string name = named.kind == Json::Kind::string ? named.text : content::compact_json(named);
    if (json.find(name) != nullptr) walk.refuse("is a key both as a string and as another type");
    json.add(std::move(name), json_of_value(walk, value));
  });
  return json;
}

}  // namespace

std::string pack_memory(lua_State* lua, int index) {
  DataWalk walk(lua, "match.memory",
                most_memory_bytes + more_memory_bytes_for_each_car * host_of(lua).car_count());
  if (!lua_istable(lua, index)) walk.refuse("must be a table, not " + describe_at(lua, index));
  codec::Writer out;
  pack_value(walk, lua_absindex(lua, index), out);
  std::string packed = std::move(out).finish();
  packed.shrink_to_fit();
  return packed;
}

void push_memory(lua_State* lua, std::string_view packed) {
  if (packed.empty()) return lua_newtable(lua);
  codec::Reader in(packed);
  unpack_value(lua, in);
}

content::Json json_at(lua_State* lua, int index, std::string_view name) {
  constexpr std::size_t most_json_bytes = 4 << 10;
  DataWalk walk(lua, name, most_json_bytes);
  return json_of_value(walk, lua_absindex(lua, index));
}

}  // namespace wreckon::script
