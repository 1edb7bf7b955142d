// Enters a sparring bot in `wreckon tournament`, with the shipped catalogue:
//
//   {"name": "scorer", "command": ["sparring_bot", "scorer", "arena"]}
//
// The second argument is the tournament's map. All else that the bot knows comes by the protocol.
#include <fmt/format.h>

#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "bots.hpp"
#include "wreckon/ai/arena_driver.hpp"
#include "wreckon/ai/gunner.hpp"
#include "wreckon/sim/objects.hpp"

namespace {

using namespace wreckon;
using nlohmann::json;

/// The next message of this type, or an error.
json receive(std::string_view type) {
  for (std::string line; std::getline(std::cin, line);) {
    json message = json::parse(line);
    if (message.at("type") == type || message.at("type") == "error") return message;
  }
  throw std::runtime_error("the tournament has closed its end");
}

json ask(std::string_view reply_type, const json& request) {
  std::cout << request << '\n' << std::flush;
  return receive(reply_type);
}

CarId id_of(const json& text) { return std::stoul(text.get<std::string>()); }

template <class Enum>
Enum named(const json& name) {
  return from_name<Enum>(name.get<std::string>()).value();
}

sim::Car car_of(const content::Catalogue& catalogue, const json& told) {
  const auto text = [&](const char* key) { return told.at(key).get<std::string>(); };
  const json& health = told.at("health");
  sim::Car car{.team = static_cast<TeamId>(name_hash(text("team"))),
               .chassis = catalogue.chassis_named(text("chassis")),
               .tyres = catalogue.tyres_named(text("tyres")),
               .driver = catalogue.driver_named(text("driver")),
               .status = named<sim::Status>(told.at("status")),
               .motion = {{{told.at("x"), told.at("y")}, told.at("heading")},
                          {told.at("vx"), told.at("vy")}},
               .health = {health.at("engine"), health.at("tyres"), health.at("driver")}};
  for (const auto& [side, points] : told.at("armour").items())
    car.armour[named<sim::Side>(side)] = points;
  for (const json& weapon : told.at("weapons")) {
    car.weapons.push_back({catalogue.weapon_named(weapon.at("weapon").get<std::string>()),
                           named<sim::Mount>(weapon.at("mount"))});
  }
  return car;
}

/// The state leaves out how fast a car is turning, but the end of its last track shows that.
sim::World world_of(const content::Catalogue& catalogue, const json& state, const json& tracks) {
  constexpr double radians_a_unit = 0.001;
  sim::World world;
  for (const auto& [id, told] : state.at("cars").items()) {
    sim::Car& car = world.cars.emplace_back(car_of(catalogue, told));
    car.id = id_of(id);
    if (tracks.contains(id))
      car.motion.spin = tracks.at(id).back().get<double>() * radians_a_unit / sim::slice_s;
  }
  std::ranges::sort(world.cars, {}, &sim::Car::id);
  for (const auto& [id, weapons] : state.at("you").at("weapons").items()) {
    for (const auto& [place, told] : weapons.items()) {
      sim::MountedWeapon& weapon = world.find(id_of(id))->weapons.at(std::stoul(place));
      weapon.ammo = told.at("ammo");
      weapon.reload_turns = told.at("reload_turns");
      weapon.health = told.at("health");
    }
  }
  for (const json& told : state.at("hazards")) {
    if (!told.contains("weapon")) continue;
    world
        .add(
            sim::object_of(catalogue, catalogue.weapon_named(told.at("weapon").get<std::string>())))
        .position = {told.at("x"), told.at("y")};
  }
  return world;
}

void give_orders(const ai::Situation& seen, sim::Move move) {
  json orders{{"type", "orders"},
              {"turn", seen.turn},
              {"car", std::to_string(seen.self.id)},
              {"move", {{"steer", move.steer}, {"throttle", move.throttle}}}};
  for (const sim::Shot& shot : ai::choose_shots(seen, move)) {
    json& fire = orders["fire"].emplace_back(json{{"weapon", shot.weapon}});
    if (shot.target) fire["target"] = std::to_string(*shot.target);
  }
  // Positions are rounded, so a shot at the very edge of an arc may be refused.
  if (ask("ack", orders).at("type") == "error" && orders.erase("fire") > 0) ask("ack", orders);
}

void play(const test::Bot& bot, const nav::Atlas& atlas) {
  const sim::Rules rules;
  std::map<CarId, std::pair<ai::ArenaMemory, ai::Navigator>> searches;
  const json welcome = ask("welcome", {{"type", "hello"}, {"protocol", 1}});
  const json snapshot = ask("snapshot", {{"type", "join"}, {"match", welcome.at("matches").at(0)}});
  json state = snapshot.at("state");
  json tracks = json::object();
  for (int turn = snapshot.at("turn"); state.at("phase") == "running"; ++turn) {
    const sim::World world = world_of(atlas.catalogue(), state, tracks);
    const sim::Sight sight(world, rules);
    for (const json& id : state.at("you").at("cars")) {
      const sim::Car& car = *world.find(id_of(id));
      if (!car.active()) continue;
      const ai::Situation seen = ai::situation_of(atlas, rules, sight.everything(), car, 1, turn);
      auto& [memory, navigator] = searches[car.id];
      const std::optional<sim::Move> move = bot(seen);
      give_orders(seen, move ? *move : ai::drive_in_arena(seen, memory, navigator));
    }
    const json played = receive("turn");
    state.merge_patch(played.at("patch"));
    tracks = played.at("tracks");
  }
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: sparring_bot NAME MAP");
  play(sparring::partner_named(arguments[1]).bot, *test::atlas_named(arguments[2]));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
