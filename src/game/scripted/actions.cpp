#include <fmt/format.h>

#include "arguments.hpp"
#include "car_building.hpp"
#include "placement.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/sim/damage.hpp"
#include "wreckon/sim/objects.hpp"

// The methods of `match` that change it.
namespace wreckon::game::scripted {
namespace action {
namespace {

// docs/modes.md states these for designers.
constexpr double largest_score = 1e12;
constexpr std::size_t most_text_bytes = 256;
constexpr std::size_t most_added_cars = 256;
constexpr std::size_t most_objects = 1000;
constexpr std::size_t most_events = 256;
constexpr double largest_radius_m = 100;
constexpr double steps_to_find_room = 2000;

void tell(lua_State* lua, Session& session, sim::Event event) {
  const std::size_t most = most_events + 2 * session.car_count();
  if (session.told.size() == most)
    fail(lua, fmt::format("a turn has at most {} of a script's events", most));
  event.t = 1;
  session.told.push_back(std::move(event));
}

/// Reads a script's value as a file's would be read.
template <class Read>
auto read_as_json(content::Json json, std::string_view name, Read read) {
  content::Json document = content::Json::object();
  document.add(std::string(name), std::move(json));
  content::JsonReader reader(std::move(document), "");
  auto value = read(reader.root()[name]);
  reader.finish();
  return value;
}

// ---- The match

int score(lua_State* lua, Session& session) {
  const TeamId team = Argument(lua, 2, "the team").team();
  const double points = Argument(lua, 3, "the points").number(-largest_score, largest_score);
  double& total = session.mode.scores[team - 1];
  total = std::clamp(total + points, -largest_score, largest_score);
  forget_list(lua, "scores");
  script::push_number(lua, total);
  return 1;
}

void add_winners(const Session& session, lua_State* lua, int index, std::vector<CarId>& winners) {
  const Argument given(lua, index, "a winner");
  if (script::handle_at(lua, index)) return winners.push_back(given.car().id);
  const TeamId team = given.team();
  script::charge(lua, session.car_count());
  for (const sim::Car& car : session.context.world.cars) {
    if (car.team == team) winners.push_back(car.id);
  }
}

int finish(lua_State* lua, Session& session) {
  Result ending;
  const Argument reason(lua, 3, "the reason");
  if (!lua_isnoneornil(lua, 2)) ending.reason = reason ? reason.word() : "finished";
  if (ending.reason.empty() && reason) fail(lua, "a reason needs winners; give {} for none");
  lua_settop(lua, 2);
  if (lua_istable(lua, 2)) {
    for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) != LUA_TNIL; ++i, lua_pop(lua, 1))
      add_winners(session, lua, 3, ending.winners);
  } else if (!lua_isnil(lua, 2)) {
    add_winners(session, lua, 2, ending.winners);
  }
  std::ranges::sort(ending.winners);
  ending.winners.erase(std::ranges::unique(ending.winners).begin(), ending.winners.end());
  if (!session.mode.ending) session.mode.ending = std::move(ending);
  return 0;
}

int say(lua_State* lua, Session& session) {
  const Argument text(lua, 2, "the text");
  session.mode.text = text ? text.text(most_text_bytes) : "";
  return 0;
}

int emit(lua_State* lua, Session& session) {
  static const std::vector<std::string> keys{"car", "other", "object", "at", "data"};
  sim::Event event{.type = sim::EventType::script,
                   .name = Argument(lua, 2, "the event's name").word()};
  if (!lua_isnoneornil(lua, 3)) {
    const Fields fields(lua, 3, "the event", keys);
    if (const auto car = fields["car"]) event.car = car.car().id;
    if (const auto other = fields["other"]) event.other = other.car().id;
    if (const auto object = fields["object"]; object && object.object() != nullptr)
      event.object = object.object()->id;
    if (const auto at = fields["at"]) event.at = at.place().position;
    if (const auto data = fields["data"]) {
      if (!lua_istable(lua, data.index())) data.refuse("a table");
      event.data = content::compact_json(script::json_at(lua, data.index(), "data"));
      script::charge(lua, 4.0 * event.data->size());
    }
  }
  tell(lua, session, std::move(event));
  return 0;
}

// ---- Cars

void drop_all(Session& session, const sim::Car& car) {
  for (sim::Object& object : session.context.world.objects) {
    if (object.carrier == car.id) object.carrier.reset();
  }
}

/// Unless it is told otherwise, a car faces the middle of the map.
Pose pose_at(const Session& session, const Argument& place, const Argument& heading) {
  constexpr double largest_heading = 1000;
  const Vec2 position = place.place().position;
  const double inward = heading_of(session.context.map().extent.centre() - position);
  return {position, wrap_angle(heading.number_or(inward, -largest_heading, largest_heading))};
}

std::optional<Pose> find_room(lua_State* lua, const Session& session, const sim::Car& car,
                              const Pose& wanted) {
  script::charge(lua, steps_to_find_room);
  return free_pose_near(session.context, car, wanted);
}

int respawn(lua_State* lua, Session& session) {
  sim::Car& car = Argument(lua, 2, "the car").car();
  ScriptedCar& record = session.mode.cars[car.id - 1];
  const Argument place(lua, 3, "the place");
  const Pose wanted = place ? pose_at(session, place, {lua, 4, "the heading"}) : record.start;
  const bool has_resigned = std::ranges::count(session.context.resigned, car.id) > 0;
  const auto pose = has_resigned ? std::nullopt : find_room(lua, session, car, wanted);
  lua_pushboolean(lua, static_cast<int>(pose.has_value()));
  if (!pose) return 1;
  drop_all(session, car);
  // A move before the first turn keeps the condition that the car was entered with.
  if (session.callback != script::Callback::start) {
    tell(lua, session,
         {.type = sim::EventType::spawn, .car = car.id, .at = pose->position, .reason = "respawn"});
    sim::repair(session.context.catalogue(), car, 1);
    sim::rearm(session.context.catalogue(), car, 1);
  } else {
    record.start = *pose;
  }
  car.status = sim::Status::active;
  car.motion = {.pose = *pose};
  record = {.start = record.start};
  return 1;
}

int spawn(lua_State* lua, Session& session) {
  static const std::vector<std::string> keys{"at",      "heading", "team",   "driver",
                                             "chassis", "tyres",   "weapons"};
  const MatchContext& context = session.context;
  const Fields fields(lua, 2, "the new car", keys);
  if (session.car_count() >= *context.setup.cars + most_added_cars)
    fail(lua, fmt::format("a script may add at most {} cars; respawn the wrecks", most_added_cars));
  content::Json wish = content::Json::object();
  for (const std::string& key : std::span(keys).subspan(2)) {
    const Argument given = fields[key.c_str()];
    if (!given) continue;
    content::Json& value = wish.add(key, script::json_at(lua, given.index(), key));
    if (value.kind == content::Json::Kind::object && value.children.empty())
      value.kind = content::Json::Kind::array;
  }
  const content::Entry entry = read_as_json(std::move(wish), "car", content::read_entry);
  sim::Car car = teamless_car(context.catalogue(), context.setup, entry);
  const Argument at = fields["at"];
  const auto pose = find_room(lua, session, car, pose_at(session, at, fields["heading"]));
  if (!pose) return 0;
  tell(lua, session,
       {.type = sim::EventType::spawn, .car = context.world.last_car_id + 1, .at = pose->position});
  car.motion = {.pose = *pose};
  car.team = entry.team ? team_named(context, *entry.team)
                        : static_cast<TeamId>(context.team_names.size()) + 1;
  script::push_handle(lua, {HandleKind::car, context.world.add(std::move(car)).id});
  session.mode.enrol(context);
  for (const char* list : {"cars", "teams", "scores"}) forget_list(lua, list);
  return 1;
}

int repair(lua_State* lua, Session& session) {
  sim::Car& car = Argument(lua, 2, "the car").car();
  const double share = Argument(lua, 3, "the share").number_or(1, 0, 1);
  if (car.active()) sim::repair(session.context.catalogue(), car, share);
  return 0;
}

int rearm(lua_State* lua, Session& session) {
  sim::Car& car = Argument(lua, 2, "the car").car();
  const double share = Argument(lua, 3, "the share").number_or(1, 0, 1);
  if (car.active()) sim::rearm(session.context.catalogue(), car, share);
  return 0;
}

void put_out(lua_State* lua, Session& session, sim::Car& car) {
  tell(lua, session, {.type = sim::EventType::kill, .car = car.id, .at = car.position()});
  car.status = sim::Status::wrecked;
  car.fire.reset();
  drop_all(session, car);
}

int damage(lua_State* lua, Session& session) {
  constexpr double most_points = 1e6;
  sim::Car& car = Argument(lua, 2, "the car").car();
  const double points = Argument(lua, 3, "the points").number(0, most_points);
  if (!car.active() || !session.context.rules.damage) return 0;
  for (std::size_t side = 0; side < count_of<content::Side>; ++side)
    sim::take_damage(session.context.catalogue(), car, static_cast<content::Side>(side),
                     points / count_of<content::Side>);
  if (sim::beyond_repair(car)) put_out(lua, session, car);
  return 0;
}

int wreck(lua_State* lua, Session& session) {
  if (sim::Car& car = Argument(lua, 2, "the car").car(); car.active()) put_out(lua, session, car);
  return 0;
}

// ---- Objects

int place(lua_State* lua, Session& session) {
  constexpr double usual_radius_m = 2;
  constexpr double steps_to_place = 100;
  static const std::vector<std::string> keys{"kind",       "at",      "radius", "team", "turns",
                                             "single_use", "effects", "weapon", "owner"};
  const content::Catalogue& catalogue = session.context.catalogue();
  sim::World& world = session.context.world;
  const Fields fields(lua, 2, "the new object", keys);
  script::charge(lua, steps_to_place);
  // The rest is for what the cars drop.
  if (const std::size_t most = most_objects + 100 * session.car_count();
      world.objects.size() >= most)
    fail(lua, fmt::format("this match may have at most {} objects", most));

  sim::Object object{.radius_m = usual_radius_m};
  if (const auto weapon = fields["weapon"]) {
    const content::Index index = catalogue.weapon_named(weapon.text(most_text_bytes));
    if (catalogue.weapons[index].delivery != content::Delivery::dropped)
      weapon.refuse("one that is dropped");
    object = sim::object_of(catalogue, index);
  }
  if (const auto kind = fields["kind"]; kind || !object.weapon) object.kind = kind.word();
  object.position = fields["at"].place().position;
  object.radius_m = fields["radius"].number_or(object.radius_m, 0.1, largest_radius_m);
  if (const auto team = fields["team"]) object.team = team.team();
  if (const auto owner = fields["owner"]) object.owner = owner.car().id;
  if (const auto turns = fields["turns"]) object.turns_left = turns.integer(1, most_turns);
  if (const auto once = fields["single_use"]) object.single_use = once.boolean();
  if (const auto effects = fields["effects"])
    object.effects = read_as_json(script::json_at(lua, effects.index(), "effects"), "effects",
                                  content::read_effects);
  script::push_handle(lua, {HandleKind::object, world.add(std::move(object)).id});
  forget_list(lua, "objects");
  return 1;
}

int carry(lua_State* lua, Session& /*session*/) {
  sim::Object* const object = Argument(lua, 2, "the object").object();
  const sim::Car& car = Argument(lua, 3, "the car").car();
  const bool can = object != nullptr && car.active();
  if (can) {
    object->carrier = car.id;
    object->position = car.position();
    object->velocity = {};
  }
  lua_pushboolean(lua, static_cast<int>(can));
  return 1;
}

int drop(lua_State* lua, Session& /*session*/) {
  sim::Object* const object = Argument(lua, 2, "the object").object();
  if (object == nullptr) return 0;
  if (const Argument at(lua, 3, "the place"); at) object->position = at.place().position;
  object->carrier.reset();
  object->velocity = {};
  return 0;
}

int remove(lua_State* lua, Session& session) {
  const sim::Object* const object = Argument(lua, 2, "the object").object();
  if (object == nullptr) return 0;
  auto& objects = session.context.world.objects;
  script::charge(lua, objects.size());
  session.gone.push_back(*object);
  objects.erase(objects.begin() + (object - objects.data()));
  forget_list(lua, "objects");
  return 0;
}

constexpr auto methods = std::to_array<Method>({{"score", score},
                                                {"finish", finish},
                                                {"say", say},
                                                {"emit", emit},
                                                {"respawn", respawn},
                                                {"spawn", spawn},
                                                {"repair", repair},
                                                {"rearm", rearm},
                                                {"damage", damage},
                                                {"wreck", wreck},
                                                {"place", place},
                                                {"carry", carry},
                                                {"drop", drop},
                                                {"remove", remove}});

}  // namespace
}  // namespace action

std::span<const Method> actions() { return action::methods; }

}  // namespace wreckon::game::scripted
