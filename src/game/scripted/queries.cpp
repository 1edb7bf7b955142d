#include "arguments.hpp"

// The methods of `match` that change nothing.
namespace wreckon::game::scripted {
namespace query {
namespace {

constexpr double edges_per_step = 2;

int answer(lua_State* lua, bool truth) {
  lua_pushboolean(lua, static_cast<int>(truth));
  return 1;
}

const content::Zone& zone_argument(lua_State* lua, int looks = 1) {
  const content::Zone& zone = Argument(lua, 3, "the zone").zone();
  if (!zone.is_circle) script::charge(lua, looks * zone.polygon.size() / edges_per_step);
  return zone;
}

int inside(lua_State* lua, Session& session) {
  const Vec2 point = Argument(lua, 2, "the place").place().position;
  const content::Zone& zone = zone_argument(lua);
  return answer(lua,
                zone.holds(point - session.context.map().terrain.shift_toward(zone.centre, point)));
}

int crossed(lua_State* lua, Session& session) {
  const sim::Car& car = Argument(lua, 2, "the car").car();
  const content::Zone& zone = zone_argument(lua, sim::slices_per_turn);
  const Vec2 shift = session.context.map().terrain.shift_toward(zone.centre, car.position());
  const sim::Track* track = session.played != nullptr ? session.played->track_of(car.id) : nullptr;
  if (track == nullptr) return answer(lua, zone.holds(car.position() - shift));
  Vec2 from = track->start.position - shift;
  return answer(lua, std::ranges::any_of(track->poses, [&](const Pose& pose) {
                  const Vec2 to = pose.position - shift;
                  return zone.meets({std::exchange(from, to), to});
                }));
}

Segment line_between_arguments(lua_State* lua) {
  const Argument first(lua, 2, "the first place");
  const Vec2 to = Argument(lua, 3, "the second place").place(first.place().position).position;
  return {first.place(to).position, to};
}

int distance_between(lua_State* lua, Session& /*session*/) {
  const Segment line = line_between_arguments(lua);
  lua_pushnumber(lua, distance(line.a, line.b));
  return 1;
}

int clear(lua_State* lua, Session& session) {
  constexpr double least_steps = 50;
  const Segment line = line_between_arguments(lua);
  // A long line on a repeating map looks at every tile in its bounds.
  const auto& tile = session.context.map().terrain.parts().repeat;
  const double tiles = tile ? square(distance(line.a, line.b) / std::min(tile->x, tile->y)) : 0;
  script::charge(lua, least_steps * (1 + tiles));
  return answer(lua, session.context.map().terrain.clear_between(line.a, line.b));
}

int nearest(lua_State* lua, Session& /*session*/) {
  constexpr double steps_per_item = 5;
  const Vec2 from = Argument(lua, 2, "the place").place().position;
  if (!lua_istable(lua, 3)) Argument(lua, 3, "the second argument").refuse("a list of places");
  const bool has_test = !lua_isnoneornil(lua, 4);
  if (has_test && !lua_isfunction(lua, 4)) Argument(lua, 4, "the test").refuse("a function");
  lua_settop(lua, 4);
  lua_pushnil(lua);  // the nearest so far
  double least_m = infinity;
  for (lua_Integer i = 1; lua_rawgeti(lua, 3, i) != LUA_TNIL; ++i, lua_settop(lua, 5)) {
    script::charge(lua, steps_per_item);
    if (has_test) {
      lua_pushvalue(lua, 4);
      lua_pushvalue(lua, 6);
      lua_call(lua, 1, 1);
      if (lua_toboolean(lua, -1) == 0) continue;
    }
    const double apart_m = distance(from, Argument(lua, 6, "each item").place(from).position);
    if (apart_m >= least_m) continue;
    least_m = apart_m;
    lua_copy(lua, 6, 5);
  }
  lua_settop(lua, 5);
  lua_pushnumber(lua, least_m);
  return 2;
}

constexpr auto methods = std::to_array<Method>({{"inside", inside},
                                                {"crossed", crossed},
                                                {"distance", distance_between},
                                                {"clear", clear},
                                                {"nearest", nearest}});

}  // namespace
}  // namespace query

std::span<const Method> queries() { return query::methods; }

}  // namespace wreckon::game::scripted
