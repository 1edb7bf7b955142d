#include <set>

#include "sandbox.hpp"

namespace wreckon::script {
namespace {

/// Each name, with a text that changes if what it holds does.
using Variables = std::set<std::pair<std::string, std::string>>;

/// Finds the variables that a value leads to, and writes down what each holds.
class VariableSearch {
 public:
  explicit VariableSearch(lua_State* lua) : lua_(lua) {}

  /// Each entry of the table at the top is a variable.
  void add_entries() {
    seen_.insert(lua_topointer(lua_, -1));
    const lua_Integer count = push_sorted_keys(lua_, -1);
    for (lua_Integer i = 1; i <= count; ++i, lua_pop(lua_, 1)) {
      const bool is_name = lua_rawgeti(lua_, -1, i) == LUA_TSTRING;
      std::string name = is_name ? one_line(text_at(lua_, -1)) : describe_at(lua_, -1);
      lua_rawget(lua_, -3);
      add(std::move(name));
    }
    lua_pop(lua_, 1);
  }

  Variables found;

 private:
  /// These take the value at the top of the stack, and leave it there.
  void add(std::string name) {
    std::string contents;
    write(contents);
    found.emplace(std::move(name), std::move(contents));
  }

  void write(std::string& out) {
    constexpr int deepest_stack = 1000;
    out += describe_at(lua_, -1) + ',';
    const bool has_parts =
        lua_istable(lua_, -1) || (lua_isfunction(lua_, -1) && lua_iscfunction(lua_, -1) == 0);
    if (!has_parts || lua_gettop(lua_) > deepest_stack ||
        !seen_.insert(lua_topointer(lua_, -1)).second)
      return;
    luaL_checkstack(lua_, 4, nullptr);
    if (lua_istable(lua_, -1)) {
      // Lua's own order stays the same for as long as the table does.
      for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
        out += describe_at(lua_, -2) + '=';
        write(out);
      }
      return;
    }
    for (int i = 1; const char* const name = lua_getupvalue(lua_, -1, i); ++i) {
      if (seen_.insert(lua_upvalueid(lua_, -2, i)).second) add(name);
      lua_pop(lua_, 1);
    }
  }

  lua_State* lua_;
  std::set<const void*> seen_;
};

Variables variables_of(lua_State* lua) {
  VariableSearch search(lua);
  lua_pushglobaltable(lua);
  search.add_entries();
  Sandbox::push_mode(lua);
  search.add_entries();
  lua_pop(lua, 2);
  return std::move(search.found);
}

}  // namespace

std::vector<std::string> variables_changed_by(lua_State* lua, const Sandbox::Work& work) {
  const Variables before = variables_of(lua);
  work(lua);
  std::vector<std::string> changed;
  for (const auto& variable : variables_of(lua)) {
    if (!before.contains(variable)) changed.push_back(variable.first);
  }
  return changed;
}

}  // namespace wreckon::script
