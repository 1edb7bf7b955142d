#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <string>

#include "wire.hpp"
#include "wreckon/protocol/broadcaster.hpp"

// A snapshot's `state`, member for member. Names point into the match's map and catalogue.
namespace wreckon::protocol::wire {

/// A list that is usually short enough to need no allocation.
template <class T>
using Few = boost::container::small_vector<T, 3>;

struct Armour {
  Tenths front;
  Tenths left;
  Tenths rear;
  Tenths right;
  bool operator==(const Armour&) const = default;
};
BOOST_DESCRIBE_STRUCT(Armour, (), (front, left, rear, right))

struct Health {
  Hundredths engine;
  Hundredths tyres;
  Hundredths driver;
  bool operator==(const Health&) const = default;
};
BOOST_DESCRIBE_STRUCT(Health, (), (engine, tyres, driver))

struct Mounting {
  std::string_view weapon;
  content::Mount mount = content::Mount::front;
  bool operator==(const Mounting&) const = default;
};
BOOST_DESCRIBE_STRUCT(Mounting, (), (weapon, mount))

struct Car {
  Hundredths x;
  Hundredths y;
  Thousandths heading;
  Hundredths vx;
  Hundredths vy;
  sim::Status status = sim::Status::active;
  std::string team;
  std::string_view chassis;
  std::string_view tyres;
  std::string_view driver;
  Armour armour;
  Health health;
  Few<Mounting> weapons;
  std::optional<int> burning;
  std::optional<int> place;
  std::optional<int> laps_done;
  std::optional<int> next_checkpoint;
  std::optional<int> gap_m;
  std::optional<std::string_view> role;
  std::optional<bool> leader;
  std::optional<int> cargo_sold;

  Placing placing() const { return {x, y, heading}; }
  bool operator==(const Car&) const = default;
};
BOOST_DESCRIBE_STRUCT(Car, (),
                      (x, y, heading, vx, vy, status, team, chassis, tyres, driver, armour, health,
                       weapons, burning, place, laps_done, next_checkpoint, gap_m, role, leader,
                       cargo_sold))

struct Object {
  std::string kind;
  Hundredths x;
  Hundredths y;
  Hundredths radius;
  std::vector<std::string_view> effects;
  std::optional<std::string_view> weapon;
  std::optional<Id> owner;
  std::optional<std::string> team;
  std::optional<Id> carrier;
  bool operator==(const Object&) const = default;
};
BOOST_DESCRIBE_STRUCT(Object, (), (kind, x, y, radius, effects, weapon, owner, team, carrier))

/// An object that a weapon left and that cars should keep off, under the same id.
struct Hazard {
  content::WeaponKind kind = content::WeaponKind::mine;
  std::string_view weapon;
  Hundredths x;
  Hundredths y;
  Hundredths radius;
  std::optional<Id> owner;
  bool operator==(const Hazard&) const = default;
};
BOOST_DESCRIBE_STRUCT(Hazard, (), (kind, weapon, x, y, radius, owner))

struct Seat {
  Few<Id> cars;
  std::optional<std::string> player;
  std::optional<std::string> name;
  bool connected = false;
  bool ai = false;
  std::optional<bool> left;
  std::optional<bool> resigned;
  std::optional<bool> reserved;
  std::optional<std::string> team;
  Boxed<game::LoadoutRules> loadout_rules;
  bool operator==(const Seat&) const = default;
};
BOOST_DESCRIBE_STRUCT(Seat, (),
                      (cars, player, name, connected, ai, left, resigned, reserved, team,
                       loadout_rules))

struct MapVersion {
  std::string_view name;
  std::string_view version;
  bool operator==(const MapVersion&) const = default;
};
BOOST_DESCRIBE_STRUCT(MapVersion, (), (name, version))

struct Rules {
  std::optional<int> turns;
  bool damage = true;
  Hundredths budget;
  std::optional<Hundredths> sight_m;
  std::optional<std::uint64_t> seed;
  bool operator==(const Rules&) const = default;
};
BOOST_DESCRIBE_STRUCT(Rules, (), (turns, damage, budget, sight_m, seed))

struct Progress {
  std::optional<int> laps;
  std::optional<int> wave;
  std::optional<int> waves;
  std::optional<Point> destination;
  bool operator==(const Progress&) const = default;
};
BOOST_DESCRIBE_STRUCT(Progress, (), (laps, wave, waves, destination))

struct Result {
  std::string reason;
  std::vector<Id> winners;
  std::vector<Id> places;
  std::optional<std::string> error;
  bool operator==(const Result&) const = default;
};
BOOST_DESCRIBE_STRUCT(Result, (), (reason, winners, places, error))

/// All of the state but `you`.
struct Scene {
  game::Phase phase = game::Phase::waiting;
  std::optional<game::Mode> mode;
  MapVersion map;
  Rules rules;
  Progress progress;
  Keyed<Seat> seats;
  Keyed<Car> cars;
  Keyed<Object> objects;
  Keyed<Hazard> hazards;
  Keyed<Keyed<Point>> trails;  ///< points are keyed too, so that a patch has only the new ones
  std::optional<Result> result;
  std::optional<std::string> starter;
  std::optional<std::string> rematch;
  std::optional<bool> paused;
  std::string_view objective;
  std::optional<std::string> text;
  std::optional<Keyed<Thousandths, Name>> scores;  ///< by team
};
BOOST_DESCRIBE_STRUCT(Scene, (),
                      (phase, mode, map, rules, progress, seats, cars, objects, hazards, trails,
                       result, starter, rematch, paused, objective, text, scores))

struct Weapon {
  int ammo = 0;
  int reload_turns = 0;
  Hundredths health;
  bool operator==(const Weapon&) const = default;
};
BOOST_DESCRIBE_STRUCT(Weapon, (), (ammo, reload_turns, health))

struct Route {
  std::vector<game::Wait> wait;
  bool awaited = false;
  bool operator==(const Route&) const = default;
};
BOOST_DESCRIBE_STRUCT(Route, (), (wait, awaited))

struct You {
  Id seat;
  Few<Id> cars;
  Keyed<Keyed<Weapon>> weapons;  ///< by car, then by position in the car's `weapons`
  Keyed<Points> via;
  Keyed<Route> routes;  ///< only those that ask for a wait
  bool operator==(const You&) const = default;
};
BOOST_DESCRIBE_STRUCT(You, (), (seat, cars, weapons, via, routes))

/// As a spectator sees it. It names no car that has been cleared away.
Scene scene_of(const game::Match& match, std::span<const Occupant> occupants, bool seed_is_public);
You you_of(const game::Match& match, std::size_t seat);

}  // namespace wreckon::protocol::wire
