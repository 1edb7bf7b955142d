#include <fmt/format.h>

#include "arguments.hpp"
#include "wreckon/content/json_reader.hpp"

// The table `match`. Each of its entries is made when a script first asks for it.
namespace wreckon::game::scripted {
namespace {

template <class Things>
void push_handles(lua_State* lua, HandleKind kind, const Things& things) {
  script::charge(lua, things.size());
  lua_createtable(lua, static_cast<int>(things.size()), 0);
  lua_Integer count = 0;
  for (const auto& thing : things) {
    script::push_handle(lua, {kind, thing.id});
    lua_rawseti(lua, -2, ++count);
  }
}

void push_cars(lua_State* lua, const Session& session) {
  push_handles(lua, HandleKind::car, session.context.world.cars);
}
void push_objects(lua_State* lua, const Session& session) {
  push_handles(lua, HandleKind::object, session.context.world.objects);
}

void push_teams(lua_State* lua, const Session& session) {
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const TeamId team : teams_in(session.context.world)) {
    push_team(lua, team);
    lua_rawseti(lua, -2, ++count);
  }
  script::charge(lua, session.car_count());
}

void push_scores(lua_State* lua, const Session& session) {
  lua_newtable(lua);
  for (const TeamId team : teams_in(session.context.world)) {
    push_team(lua, team);
    script::push_number(lua, session.mode.scores[team - 1]);
    lua_rawset(lua, -3);
  }
  script::charge(lua, session.car_count());
}

void push_json(lua_State* lua, const content::Json& json) {
  using Kind = content::Json::Kind;
  luaL_checkstack(lua, 3, nullptr);
  if (json.kind == Kind::null) return lua_pushnil(lua);
  if (json.kind == Kind::boolean) return lua_pushboolean(lua, static_cast<int>(json.number));
  if (json.kind == Kind::number) return script::push_number(lua, json.number);
  if (json.kind == Kind::string) return script::push_text(lua, json.text);
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const content::Json& child : json.children) {
    json.kind == Kind::array ? lua_pushinteger(lua, ++count) : script::push_text(lua, child.key);
    push_json(lua, child);
    lua_rawset(lua, -3);
  }
}

void push_zones(lua_State* lua, const Session& session) {
  constexpr double steps_per_zone = 10;
  lua_newtable(lua);
  for (const content::Zone& zone : session.context.map().zones) {
    script::charge(lua, steps_per_zone + zone.meta.size());
    script::push_text(lua, zone.name);
    push_point(lua, zone.centre);
    script::push_text(lua, zone.name);
    lua_setfield(lua, -2, "name");
    lua_pushnumber(lua, zone.radius_m);
    lua_setfield(lua, -2, "radius");
    push_json(lua,
              zone.meta.empty() ? content::Json::object() : content::parse_json(zone.meta, ""));
    lua_setfield(lua, -2, "meta");
    lua_rawset(lua, -3);
  }
}

/// A new version of the script may not take what the creator gave, and then has its default.
void push_options(lua_State* lua, const Session& session) {
  const auto& given = session.context.setup.options;
  lua_newtable(lua);
  for (const script::OptionRule& rule : session.context.atlas.script()->manifest().options) {
    const auto own = std::ranges::find(given, rule.usual.name, &script::Option::name);
    const auto& value =
        own != given.end() && rule.allows(own->value) ? own->value : rule.usual.value;
    script::push_text(lua, rule.usual.name);
    if (const auto* flag = std::get_if<bool>(&value)) lua_pushboolean(lua, static_cast<int>(*flag));
    if (const auto* number = std::get_if<double>(&value)) script::push_number(lua, *number);
    if (const auto* text = std::get_if<std::string>(&value)) script::push_text(lua, *text);
    lua_rawset(lua, -3);
  }
}

struct MatchEntry {
  std::string_view name;
  void (*push)(lua_State*, const Session&);
};

constexpr auto match_entries = std::to_array<MatchEntry>({
    {"cars", push_cars},
    {"objects", push_objects},
    {"teams", push_teams},
    {"scores", push_scores},
    {"zones", push_zones},
    {"options", push_options},
    {"turn",
     [](lua_State* lua, const Session& session) { lua_pushinteger(lua, session.context.turn); }},
    {"turns", [](lua_State* lua,
                 const Session& session) { lua_pushinteger(lua, *session.context.setup.turns); }},
    {"map", [](lua_State* lua,
               const Session& session) { script::push_text(lua, session.context.map().name); }},
});

/// Its upvalues are the method, whether that changes the match, and `match` itself.
int call_method(lua_State* lua) {
  constexpr double steps_per_call = 5;
  const Method& method = *static_cast<const Method*>(lua_touserdata(lua, lua_upvalueindex(1)));
  Session& session = Session::of(lua);
  if (lua_rawequal(lua, 1, lua_upvalueindex(3)) == 0)
    fail(lua, fmt::format("write match:{}(...), with a colon", method.name));
  if (lua_toboolean(lua, lua_upvalueindex(2)) != 0 && session.callback == script::Callback::goal) {
    fail(lua, fmt::format("goal is called only for cars that the AI drives, so it may not call "
                          "match:{}; do that in turn",
                          method.name));
  }
  script::charge(lua, steps_per_call);
  try {
    return method.call(lua, session);
  } catch (const std::runtime_error& refusal) {
    fail(lua, refusal.what());
  }
}

bool push_method(lua_State* lua, std::span<const Method> methods, bool changes,
                 std::string_view name) {
  const auto method = std::ranges::find(methods, name, &Method::name);
  if (method == methods.end()) return false;
  lua_pushlightuserdata(lua, const_cast<Method*>(&*method));
  lua_pushboolean(lua, static_cast<int>(changes));
  lua_pushvalue(lua, 1);
  lua_pushcclosure(lua, call_method, 3);
  return true;
}

[[noreturn]] void refuse_unknown_entry(lua_State* lua, std::string_view name) {
  std::vector<std::string> names{"memory"};
  for (const MatchEntry& entry : match_entries) names.emplace_back(entry.name);
  for (const auto methods : {queries(), actions()}) {
    for (const Method& method : methods) names.emplace_back(method.name);
  }
  fail(lua, fmt::format("match has no {}{}", script::describe_at(lua, 2),
                        content::suggestion(name, names)));
}

int make_entry(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  const std::string_view name = lua_type(lua, 2) == LUA_TSTRING ? script::text_at(lua, 2) : "";
  if (const auto* entry = std::ranges::find(match_entries, name, &MatchEntry::name);
      entry != match_entries.end()) {
    entry->push(lua, Session::of(lua));
  } else if (!push_method(lua, queries(), false, name) &&
             !push_method(lua, actions(), true, name)) {
    refuse_unknown_entry(lua, name);
  }
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, 1);
  return 1;
}

int refuse_new_entry(lua_State* lua) {
  fail(lua, fmt::format("{} cannot be set on match; keep your own data in match.memory",
                        script::describe_at(lua, 2)));
}

}  // namespace

void push_match(lua_State* lua) {
  constexpr int usual_entries = 8;
  constexpr std::array<luaL_Reg, 3> methods{
      {{"__index", make_entry}, {"__newindex", refuse_new_entry}, {}}};
  lua_createtable(lua, 0, usual_entries);
  script::push_memory(lua, Session::of(lua).mode.memory);
  lua_setfield(lua, -2, "memory");
  lua_createtable(lua, 0, 2);
  luaL_setfuncs(lua, methods.data(), 0);
  lua_setmetatable(lua, -2);
}

void forget_list(lua_State* lua, const char* name) {
  lua_pushstring(lua, name);
  lua_pushnil(lua);
  lua_rawset(lua, 1);
}

}  // namespace wreckon::game::scripted
