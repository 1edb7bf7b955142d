#pragma once

#include <lauxlib.h>
#include <lua.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/json.hpp"
#include "wreckon/script/script.hpp"

// For the code that a script calls. All of it runs inside `Script::run`, and reports a script's
// mistake through `fail`.
namespace wreckon::script {

BOOST_DEFINE_ENUM_CLASS(HandleKind, car, object, event)

/// How a script holds a thing of the match. It takes no memory, and equal handles are the same.
struct Handle {
  HandleKind kind = HandleKind::car;
  std::uint32_t id = 0;
};

/// The match, as a script's library needs it.
class Host {
 public:
  virtual ~Host() = default;

  /// A larger match is allowed more steps and memory.
  virtual std::size_t car_count() const = 0;
  virtual std::uint64_t roll_dice() = 0;
  virtual std::vector<std::string> member_names(HandleKind kind) const = 0;
  /// False, with nothing pushed, if handles of that kind have no such member.
  virtual bool push_member(lua_State* lua, Handle handle, std::string_view name) = 0;
};

/// Fails while the file is loading, when there is no match.
Host& host_of(lua_State* lua);

/// Raises a Lua error, which is given the script's file and line.
[[noreturn]] void fail(lua_State* lua, const std::string& message);
/// Counts work done in C++ as steps of the script. Fails if it has too few left.
void charge(lua_State* lua, double steps);
/// Pushes one of the script's functions. Faults outside it are then given its first line.
void push_callback(lua_State* lua, Callback callback);

void push_handle(lua_State* lua, Handle handle);
std::optional<Handle> handle_at(lua_State* lua, int index);
inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}
/// As an integer if it is whole, so that it prints as one.
void push_number(lua_State* lua, double number);
/// Of a value that is a string.
std::string_view text_at(lua_State* lua, int index);
/// For a message: such as `nil`, `"red"`, `car 3` or `a table`.
std::string describe_at(lua_State* lua, int index);
/// Valid UTF-8 with no control characters.
std::string one_line(std::string_view text);

/// Pushes a list of the table's keys: booleans, numbers, strings and then the rest, each rising.
/// Returns how many there are.
lua_Integer push_sorted_keys(lua_State* lua, int index);

/// The stored form of `match.memory`, which is the same for the same data. Fails for anything that
/// is not plain data, or is too large.
std::string pack_memory(lua_State* lua, int index);
/// No bytes give an empty table.
void push_memory(lua_State* lua, std::string_view packed);
/// Plain data for clients, with the ids of cars and objects. `name` is for messages.
content::Json json_at(lua_State* lua, int index, std::string_view name);

}  // namespace wreckon::script
