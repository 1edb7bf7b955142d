#include "arguments.hpp"

#include <fmt/format.h>

#include "wreckon/content/json_reader.hpp"

namespace wreckon::game::scripted {
namespace {

std::optional<std::uint32_t> id_at(lua_State* lua, int index, HandleKind kind) {
  if (const auto handle = script::handle_at(lua, index))
    return handle->kind == kind ? std::optional(handle->id) : std::nullopt;
  const lua_Integer id = lua_type(lua, index) == LUA_TNUMBER ? lua_tointeger(lua, index) : 0;
  return id > 0 && id <= UINT32_MAX ? std::optional<std::uint32_t>(id) : std::nullopt;
}

std::optional<double> coordinate_in(lua_State* lua, int table, const char* key, int position) {
  if (lua_getfield(lua, table, key) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_geti(lua, table, position);
  }
  const auto value =
      lua_type(lua, -1) == LUA_TNUMBER ? std::optional(lua_tonumber(lua, -1)) : std::nullopt;
  lua_pop(lua, 1);
  return value;
}

}  // namespace

const sim::Object* known_object(const Session& session, ObjectId id) {
  if (const sim::Object* object = session.context.world.find_object(id)) return object;
  const auto gone = std::ranges::find(session.gone, id, &sim::Object::id);
  return gone != session.gone.end() ? &*gone : nullptr;
}

void Argument::refuse(std::string_view wanted) const {
  fail(lua_,
       fmt::format("{} must be {}, not {}", name_, wanted, script::describe_at(lua_, index_)));
}

bool Argument::boolean() const {
  if (!lua_isboolean(lua_, index_)) refuse("true or false");
  return lua_toboolean(lua_, index_) != 0;
}

double Argument::number(double low, double high) const {
  const double value = lua_tonumber(lua_, index_);
  if (lua_type(lua_, index_) == LUA_TNUMBER && value >= low && value <= high) return value;
  refuse(fmt::format("a number from {} to {}", low, high));
}

int Argument::integer(int low, int high) const {
  const double value = number(low, high);
  if (value != std::trunc(value)) refuse("a whole number");
  return static_cast<int>(value);
}

std::string Argument::text(std::size_t most_bytes) const {
  if (lua_isstring(lua_, index_) == 0 || script::text_at(lua_, index_).size() > most_bytes)
    refuse(fmt::format("a string of at most {} bytes", most_bytes));
  return script::one_line(script::text_at(lua_, index_));
}

std::string Argument::word() const {
  const std::string_view given =
      lua_type(lua_, index_) == LUA_TSTRING ? script::text_at(lua_, index_) : "";
  if (!Mode::named(given)) refuse(fmt::format("a string of {}", Mode::naming_rule));
  return std::string(given);
}

sim::Car& Argument::car() const {
  const auto id = id_at(lua_, index_, HandleKind::car);
  sim::Car* const found = id ? Session::of(lua_).context.world.find(*id) : nullptr;
  if (found == nullptr) refuse("a car");
  return *found;
}

sim::Object* Argument::object() const {
  const auto id = id_at(lua_, index_, HandleKind::object);
  if (!id) refuse("an object");
  return Session::of(lua_).context.world.find_object(*id);
}

TeamId Argument::team() const {
  if (script::handle_at(lua_, index_)) return car().team;
  if (lua_isstring(lua_, index_) == 0) refuse("a team's name");
  const std::vector<std::string>& names = Session::of(lua_).context.team_names;
  const std::string_view name = script::text_at(lua_, index_);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(lua_, content::unknown_name("team", name, names));
  script::charge(lua_, static_cast<double>(found - names.begin()) / 4);
  return static_cast<TeamId>(found - names.begin()) + 1;
}

const content::Zone* Argument::zone_if_any() const {
  const content::Map& map = Session::of(lua_).context.map();
  if (lua_istable(lua_, index_)) {
    const bool is_named = lua_getfield(lua_, index_, "name") == LUA_TSTRING;
    const content::Zone* zone = is_named ? map.zone_named(script::text_at(lua_, -1)) : nullptr;
    lua_pop(lua_, 1);
    return zone;
  }
  if (lua_type(lua_, index_) != LUA_TSTRING) return nullptr;
  const std::string_view name = script::text_at(lua_, index_);
  if (const content::Zone* zone = map.zone_named(name)) return zone;
  if (map.zones.empty())
    fail(lua_, fmt::format("unknown zone {}; the map has no zones", content::in_quotes(name)));
  std::vector<std::string> names(map.zones.size());
  std::ranges::transform(map.zones, names.begin(), &content::Zone::name);
  fail(lua_, content::unknown_name("zone", name, names));
}

const content::Zone& Argument::zone() const {
  const content::Zone* const found = zone_if_any();
  if (found == nullptr) refuse("a zone or its name");
  return *found;
}

std::optional<Vec2> Argument::point_if_any() const {
  if (!lua_istable(lua_, index_)) return std::nullopt;
  const auto x = coordinate_in(lua_, index_, "x", 1);
  const auto y = coordinate_in(lua_, index_, "y", 2);
  if (!x || !y) return std::nullopt;
  const content::Map& map = Session::of(lua_).context.map();
  // Cars may go far on a map that repeats, though no faster than this in the most turns.
  const double reach_m = map.terrain.parts().repeat ? 200.0 * most_turns : farthest_m;
  if (!contains(map.extent.grown(reach_m), {*x, *y}))
    fail(lua_, fmt::format("{} is ({}, {}), which is nowhere near the map", name_, *x, *y));
  return Vec2{*x, *y};
}

Place Argument::place(std::optional<Vec2> near) const {
  const Session& session = Session::of(lua_);
  if (const auto handle = script::handle_at(lua_, index_);
      handle && handle->kind == HandleKind::object) {
    const sim::Object* const found = known_object(session, handle->id);
    if (found == nullptr)
      fail(lua_, fmt::format("{} is object {}, which has gone", name_, handle->id));
    return {found->position, found->radius_m, found->carrier};
  }
  if (id_at(lua_, index_, HandleKind::car)) return {.position = car().position(), .car = car().id};
  if (const content::Zone* found = zone_if_any()) {
    const Vec2 shift =
        session.context.map().terrain.shift_toward(found->centre, near.value_or(found->centre));
    return {.position = found->centre + shift, .radius_m = found->radius_m, .zone = found};
  }
  if (const auto point = point_if_any()) return {*point};
  refuse("a car, an object, a zone or {x, y}");
}

Fields::Fields(lua_State* lua, int index, std::string_view name, std::span<const std::string> keys)
    : lua_(lua), index_(index) {
  if (!lua_istable(lua, index)) Argument(lua, index, name).refuse("a table");
  luaL_checkstack(lua, static_cast<int>(keys.size()) + LUA_MINSTACK, nullptr);
  const auto is_known = [&](int key) {
    return lua_type(lua, key) == LUA_TSTRING &&
           std::ranges::count(keys, script::text_at(lua, key)) > 0;
  };
  bool all_known = true;
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) all_known &= is_known(-2);
  if (all_known) return;
  // In order, so that the same one is named every time.
  script::push_sorted_keys(lua, index);
  for (int i = 1; lua_rawgeti(lua, -1, i), is_known(-1); ++i) lua_pop(lua, 1);
  const std::string key = lua_type(lua, -1) == LUA_TSTRING ? std::string(script::text_at(lua, -1))
                                                           : script::describe_at(lua, -1);
  fail(lua, fmt::format("in {}: {}", name, content::unknown_name("key", key, keys)));
}

Argument Fields::operator[](const char* key) const {
  lua_getfield(lua_, index_, key);
  return {lua_, lua_gettop(lua_), key};
}

}  // namespace wreckon::game::scripted
