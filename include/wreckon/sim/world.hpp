#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/core/ids.hpp"
#include "wreckon/sim/motion.hpp"

namespace wreckon::sim {

using content::Mount;
using content::Side;

/// What the mode and the match's creator have settled about the simulation.
struct Rules {
  bool damage = true;
  double min_speed = 0;  ///< above 0, cars can neither stop nor reverse
  std::optional<double> max_speed;
  std::optional<double> sight_m;  ///< absent: everyone sees everything
};
BOOST_DESCRIBE_STRUCT(Rules, (), (damage, min_speed, max_speed, sight_m))

struct MountedWeapon {
  content::Index weapon = 0;
  Mount mount = Mount::front;
  int ammo = 0;
  int reload_turns = 0;  ///< still to wait
  double health = 1;
  std::optional<CarId> last_target;
  int streak = 0;  ///< shots in a row at `last_target`
};
BOOST_DESCRIBE_STRUCT(MountedWeapon, (),
                      (weapon, mount, ammo, reload_turns, health, last_target, streak))

/// Each from 1, whole, to 0.
struct Health {
  double engine = 1;
  double tyres = 1;
  double driver = 1;
};
BOOST_DESCRIBE_STRUCT(Health, (), (engine, tyres, driver))

/// A finished car drives on, out of the fight. Wrecked and retired ones stay as obstacles.
BOOST_DEFINE_ENUM_CLASS(Status, active, finished, wrecked, retired)

constexpr bool is_drivable(Status status) {
  return status == Status::active || status == Status::finished;
}

struct Fire {
  double points = 0;  ///< in each turn
  int turns_left = 0;
  Side side = Side::front;
  std::optional<CarId> by;
  std::optional<content::Index> weapon;
};
BOOST_DESCRIBE_STRUCT(Fire, (), (points, turns_left, side, by, weapon))

struct Car {
  CarId id = 0;
  TeamId team = 0;  ///< a car on its own has a team to itself
  content::Index chassis = 0;
  content::Index tyres = 0;
  content::Index driver = 0;
  Status status = Status::active;
  Motion motion;
  EnumArray<Side, double> armour;
  Health health;
  std::vector<MountedWeapon> weapons;
  std::optional<Fire> fire;
  bool queueing = false;  ///< two queueing cars pass through each other
  bool dormant = false;   ///< far from the action: the mode moves it, and the simulation ignores it

  Vec2 position() const { return motion.pose.position; }
  double speed() const { return length(motion.velocity); }
  bool active() const { return status == Status::active; }
  bool drivable() const { return is_drivable(status); }
};
BOOST_DESCRIBE_STRUCT(Car, (),
                      (id, team, chassis, tyres, driver, status, motion, armour, health, weapons,
                       fire, queueing, dormant))

/// Something on the ground, such as a mine, smoke or a flag. Only its effects say what it does.
struct Object {
  ObjectId id = 0;
  std::string kind;                      ///< a label for clients and scripts
  std::optional<content::Index> weapon;  ///< that left it; absent if the mode placed it
  std::optional<CarId> owner;
  std::optional<TeamId> team;
  std::optional<CarId> carrier;  ///< it goes where this car goes, and no car touches it
  Vec2 position;
  Vec2 velocity;
  double radius_m = 0;
  std::optional<int> turns_left;  ///< absent: it stays
  bool single_use = false;        ///< it is gone at the first touch
  content::Effects effects;
};
BOOST_DESCRIBE_STRUCT(Object, (),
                      (id, kind, weapon, owner, team, carrier, position, velocity, radius_m,
                       turns_left, single_use, effects))

/// The wall that a car has left behind it in a trails duel. It only ever grows at the end.
struct Trail {
  CarId car = 0;
  std::vector<Vec2> points;
};
BOOST_DESCRIBE_STRUCT(Trail, (), (car, points))

struct World {
  std::vector<Car> cars;        ///< in order of id
  std::vector<Object> objects;  ///< in order of id
  std::vector<Trail> trails;
  CarId last_car_id = 0;
  ObjectId last_object_id = 0;

  /// Null if there is no such car.
  const Car* find(CarId id) const;
  Car* find(CarId id);
  /// Gives the car the next id. Pointers to other cars do not survive this.
  Car& add(Car car);
  // The same for objects.
  const Object* find_object(ObjectId id) const;
  Object* find_object(ObjectId id);
  Object& add(Object object);
};
BOOST_DESCRIBE_STRUCT(World, (), (cars, objects, trails, last_car_id, last_object_id))

Box body_of(const content::Chassis& chassis, const Pose& pose);

/// The side of a body that faces `point`.
Side side_facing(const Box& body, Vec2 point);

}  // namespace wreckon::sim
