#include "arguments.hpp"
#include "wreckon/sim/damage.hpp"

// What a script can read of cars, objects and events.
namespace wreckon::game::scripted {
namespace {

using script::push_text;

void push_value(lua_State* lua, bool value) { lua_pushboolean(lua, static_cast<int>(value)); }
void push_value(lua_State* lua, double value) { lua_pushnumber(lua, value); }
void push_value(lua_State* lua, int value) { lua_pushinteger(lua, value); }
void push_value(lua_State* lua, std::uint32_t id) { lua_pushinteger(lua, id); }
void push_value(lua_State* lua, std::string_view text) { push_text(lua, text); }
void push_value(lua_State* lua, Vec2 point) { push_point(lua, point); }
void push_value(lua_State* lua, Handle handle) { script::push_handle(lua, handle); }
void push_value(lua_State* lua, content::Side side) { push_text(lua, name_of(side)); }
template <class T>
void push_value(lua_State* lua, const std::optional<T>& value) {
  value ? push_value(lua, *value) : lua_pushnil(lua);
}

/// Pushes what `Get` makes of a thing.
template <class Thing, auto Get>
void push_part(lua_State* lua, const Session& session, const Thing& thing) {
  if constexpr (std::is_invocable_v<decltype(Get), const Thing&>) {
    push_value(lua, std::invoke(Get, thing));
  } else {
    push_value(lua, Get(session, thing));
  }
}

template <class Thing>
struct Member {
  std::string_view name;
  void (*push)(lua_State*, const Session&, const Thing&);
};

std::optional<Handle> handle_of(HandleKind kind, std::optional<std::uint32_t> id) {
  return id ? std::optional(Handle{kind, *id}) : std::nullopt;
}

std::optional<std::string_view> weapon_name(const Session& session,
                                            std::optional<content::Index> weapon) {
  if (!weapon) return std::nullopt;
  return session.context.catalogue().weapons[*weapon].name;
}

std::optional<std::string_view> team_name(const Session& session, std::optional<TeamId> team) {
  if (!team) return std::nullopt;
  return session.context.team_names[*team - 1];
}

namespace of_car {

using sim::Car;

std::string_view status(const Car& car) { return name_of(car.status); }
double x(const Car& car) { return car.position().x; }
double y(const Car& car) { return car.position().y; }
double heading(const Car& car) { return car.motion.pose.heading; }
auto team(const Session& session, const Car& car) { return team_name(session, car.team); }
double condition(const Session& session, const Car& car) {
  return sim::condition(session.context.catalogue(), car);
}
int out_turns(const Session& session, const Car& car) {
  return session.mode.cars[car.id - 1].out_turns;
}
std::string_view chassis(const Session& session, const Car& car) {
  return session.context.catalogue().chassis[car.chassis].name;
}
std::string_view driver(const Session& session, const Car& car) {
  return session.context.catalogue().drivers[car.driver].name;
}

/// The share of a full load that its guns have left.
double ammo(const Session& session, const Car& car) {
  double shares = 0;
  int guns = 0;
  for (const sim::MountedWeapon& mounted : car.weapons) {
    const content::Weapon& weapon = session.context.catalogue().weapons[mounted.weapon];
    if (weapon.delivery != content::Delivery::aimed || weapon.ammo == 0) continue;
    shares += static_cast<double>(mounted.ammo) / weapon.ammo;
    ++guns;
  }
  return guns > 0 ? shares / guns : 1;
}

std::optional<Handle> carrying(const Session& session, const Car& car) {
  const auto& objects = session.context.world.objects;
  const auto found = std::ranges::find(objects, std::optional(car.id), &sim::Object::carrier);
  return found != objects.end() ? handle_of(HandleKind::object, found->id) : std::nullopt;
}

bool seated(const Session& session, const Car& car) {
  return std::ranges::any_of(session.context.seats, [&](const Seat& seat) {
    return !seat.given_to_ai && std::ranges::count(seat.cars, car.id) > 0;
  });
}

constexpr auto members = std::to_array<Member<Car>>({
    {"status", push_part<Car, status>},
    {"team", push_part<Car, team>},
    {"id", push_part<Car, &Car::id>},
    {"x", push_part<Car, x>},
    {"y", push_part<Car, y>},
    {"out_turns", push_part<Car, out_turns>},
    {"condition", push_part<Car, condition>},
    {"ammo", push_part<Car, ammo>},
    {"carrying", push_part<Car, carrying>},
    {"heading", push_part<Car, heading>},
    {"speed", push_part<Car, &Car::speed>},
    {"chassis", push_part<Car, chassis>},
    {"driver", push_part<Car, driver>},
    {"seated", push_part<Car, seated>},
});

}  // namespace of_car

namespace of_object {

using sim::Object;

double x(const Object& object) { return object.position.x; }
double y(const Object& object) { return object.position.y; }
auto team(const Session& session, const Object& object) { return team_name(session, object.team); }
auto carrier(const Object& object) { return handle_of(HandleKind::car, object.carrier); }
auto owner(const Object& object) { return handle_of(HandleKind::car, object.owner); }
auto weapon(const Session& session, const Object& object) {
  return weapon_name(session, object.weapon);
}
bool exists(const Session& session, const Object& object) {
  return session.context.world.find_object(object.id) != nullptr;
}

constexpr auto members = std::to_array<Member<Object>>({
    {"id", push_part<Object, &Object::id>},
    {"exists", push_part<Object, exists>},
    {"kind", push_part<Object, &Object::kind>},
    {"team", push_part<Object, team>},
    {"carrier", push_part<Object, carrier>},
    {"x", push_part<Object, x>},
    {"y", push_part<Object, y>},
    {"radius", push_part<Object, &Object::radius_m>},
    {"turns_left", push_part<Object, &Object::turns_left>},
    {"owner", push_part<Object, owner>},
    {"weapon", push_part<Object, weapon>},
});

}  // namespace of_object

namespace of_event {

using sim::Event;

std::string_view type(const Event& event) { return name_of(event.type); }
auto car(const Event& event) { return handle_of(HandleKind::car, event.car); }
auto other(const Event& event) { return handle_of(HandleKind::car, event.other); }
auto object(const Event& event) { return handle_of(HandleKind::object, event.object); }
auto weapon(const Session& session, const Event& event) {
  return weapon_name(session, event.weapon);
}

constexpr auto members = std::to_array<Member<Event>>({
    {"type", push_part<Event, type>},
    {"car", push_part<Event, car>},
    {"other", push_part<Event, other>},
    {"object", push_part<Event, object>},
    {"t", push_part<Event, &Event::t>},
    {"at", push_part<Event, &Event::at>},
    {"weapon", push_part<Event, weapon>},
    {"side", push_part<Event, &Event::side>},
    {"damage", push_part<Event, &Event::damage>},
    {"other_damage", push_part<Event, &Event::other_damage>},
    {"speed", push_part<Event, &Event::speed>},
    {"reason", push_part<Event, &Event::reason>},
});

}  // namespace of_event

/// A thing that has gone reads as nil throughout.
template <class Thing, std::size_t Count>
bool push_named(lua_State* lua, const Session& session,
                const std::array<Member<Thing>, Count>& members, const Thing* thing,
                std::string_view name) {
  const auto member = std::ranges::find(members, name, &Member<Thing>::name);
  if (member == members.end()) return false;
  thing != nullptr ? member->push(lua, session, *thing) : lua_pushnil(lua);
  return true;
}

}  // namespace

std::vector<std::string> Session::member_names(HandleKind kind) const {
  const auto names_in = [](const auto& members) {
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const auto& member : members) names.emplace_back(member.name);
    return names;
  };
  if (kind == HandleKind::car) return names_in(of_car::members);
  return kind == HandleKind::object ? names_in(of_object::members) : names_in(of_event::members);
}

bool Session::push_member(lua_State* lua, Handle handle, std::string_view name) {
  // Some members are found by a search of the objects or the seats.
  constexpr double searched_per_step = 16;
  script::charge(lua,
                 2 + (context.world.objects.size() + context.seats.size()) / searched_per_step);
  if (handle.kind == HandleKind::car)
    return push_named(lua, *this, of_car::members, std::as_const(context.world).find(handle.id),
                      name);
  if (handle.kind == HandleKind::event)
    return push_named(lua, *this, of_event::members, &played->events[handle.id - 1], name);
  const sim::Object* const object = known_object(*this, handle.id);
  if (object == nullptr && name == "id") return push_value(lua, handle.id), true;
  if (object == nullptr && name == "exists") return push_value(lua, false), true;
  return push_named(lua, *this, of_object::members, object, name);
}

void push_point(lua_State* lua, Vec2 point) {
  lua_createtable(lua, 0, 2);
  lua_pushnumber(lua, point.x);
  lua_setfield(lua, -2, "x");
  lua_pushnumber(lua, point.y);
  lua_setfield(lua, -2, "y");
}

void push_team(lua_State* lua, TeamId team) { push_value(lua, team_name(Session::of(lua), team)); }

}  // namespace wreckon::game::scripted
