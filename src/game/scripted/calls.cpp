#include "calls.hpp"

#include <fmt/format.h>

#include "arguments.hpp"

namespace wreckon::game::scripted {
namespace {

using script::Callback;

/// `call` finds `match` at index 1.
template <class Call>
void run_session(Session& session, Call call) {
  const script::Script& script = *session.context.atlas.script();
  if (session.mode.ending || !script.manifest().has[session.callback]) return;
  const auto fault = script.run(session, [&](lua_State* lua) {
    push_match(lua);
    call(lua);
    script::push_text(lua, "memory");
    lua_rawget(lua, 1);
    session.mode.memory = script::pack_memory(lua, -1);
  });
  if (fault) session.mode.ending = {.reason = "script_error", .error = describe(*fault)};
}

void push_call(lua_State* lua, Callback callback) {
  script::push_callback(lua, callback);
  lua_pushvalue(lua, 1);
}

std::optional<ai::Goal> goal_at(lua_State* lua, int index, const sim::Car& driven) {
  constexpr double usual_hold_m = 10;
  if (lua_toboolean(lua, index) == 0) return std::nullopt;
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> names = names_of<ai::GoalKind>();
    names.emplace_back("radius");
    return names;
  }();
  const Fields fields(lua, index, "a goal", keys);
  std::optional<ai::Goal> goal;
  for (std::size_t i = 0; i < count_of<ai::GoalKind>; ++i) {
    const auto given = fields[keys[i].c_str()];
    if (!given) continue;
    if (goal) fail(lua, fmt::format("a goal has both {} and {}", name_of(goal->kind), keys[i]));
    const Place place = given.place(driven.position());
    goal = {static_cast<ai::GoalKind>(i), place.position, place.radius_m, place.car, place.zone};
    if (goal->kind == ai::GoalKind::attack || goal->kind == ai::GoalKind::escort) given.car();
  }
  if (!goal || goal->car == driven.id) return std::nullopt;
  if (goal->kind == ai::GoalKind::hold && goal->zone == nullptr) goal->radius_m = usual_hold_m;
  if (const auto radius = fields["radius"]) {
    goal->radius_m = radius.number(0, farthest_m);
    goal->zone = nullptr;
  }
  return goal;
}

}  // namespace

void call_between_turns(const MatchContext& context, Scripted& mode, Callback callback) {
  Session session(context, mode, callback);
  run_session(session, [&](lua_State* lua) {
    push_call(lua, callback);
    lua_call(lua, 1, 0);
  });
  for (sim::Event& event : session.told) {
    event.t = 0;
    mode.untold.push_back(std::move(event));
  }
}

void call_turn(const MatchContext& context, Scripted& mode, sim::Outcome& outcome) {
  Session session(context, mode, Callback::turn);
  session.played = &outcome;
  session.gone = outcome.used_up;
  run_session(session, [&](lua_State* lua) {
    push_call(lua, Callback::turn);
    const auto count = static_cast<std::uint32_t>(outcome.events.size());
    lua_createtable(lua, static_cast<int>(count), 0);
    for (std::uint32_t i = 1; i <= count; ++i) {
      script::push_handle(lua, {HandleKind::event, i});
      lua_rawseti(lua, -2, i);
    }
    lua_call(lua, 2, 0);
  });
  std::ranges::move(session.told, std::back_inserter(outcome.events));
}

std::vector<std::optional<ai::Goal>> call_goal(const MatchContext& context, Scripted& mode,
                                               std::span<const CarId> cars) {
  std::vector<std::optional<ai::Goal>> goals(cars.size());
  Session session(context, mode, Callback::goal);
  run_session(session, [&](lua_State* lua) {
    for (std::size_t i = 0; i < cars.size(); ++i, lua_settop(lua, 1)) {
      session.dice = Dice(context.seed, context.turn, cars[i], "goal");
      push_call(lua, Callback::goal);
      script::push_handle(lua, {HandleKind::car, cars[i]});
      lua_call(lua, 2, 1);
      goals[i] = goal_at(lua, 2, *context.world.find(cars[i]));
    }
  });
  return goals;
}

}  // namespace wreckon::game::scripted
