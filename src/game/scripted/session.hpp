#pragma once

#include "scripted.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/script/host.hpp"

namespace wreckon::game::scripted {

using script::fail;
using script::Handle;
using script::HandleKind;

/// The match, as one run of its script sees it.
struct Session final : script::Host {
  Session(const MatchContext& of_match, Scripted& of_mode, script::Callback called)
      : context(of_match),
        mode(of_mode),
        callback(called),
        dice(context.seed, context.turn, 0, name_of(called)) {}

  static Session& of(lua_State* lua) { return static_cast<Session&>(script::host_of(lua)); }

  std::size_t car_count() const override { return context.world.cars.size(); }
  std::uint64_t roll_dice() override { return dice.next(); }
  std::vector<std::string> member_names(HandleKind kind) const override;
  bool push_member(lua_State* lua, Handle handle, std::string_view name) override;

  const MatchContext& context;
  Scripted& mode;
  script::Callback callback;
  Dice dice;
  const sim::Outcome* played = nullptr;  ///< in `turn`
  std::vector<sim::Event> told;          ///< by the script
  /// Those that have gone in this turn, of which events may still speak.
  std::vector<sim::Object> gone;
};

/// Pushes the table that the script knows as `match`.
void push_match(lua_State* lua);
/// Has `match`, at index 1, make this list anew when it is next asked for.
void forget_list(lua_State* lua, const char* name);

/// A method of `match`. Its arguments start at index 2.
struct Method {
  std::string_view name;
  int (*call)(lua_State*, Session&);
};
std::span<const Method> queries();
std::span<const Method> actions();

void push_point(lua_State* lua, Vec2 point);
void push_team(lua_State* lua, TeamId team);

}  // namespace wreckon::game::scripted
