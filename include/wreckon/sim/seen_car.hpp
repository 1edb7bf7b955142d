#pragma once

#include <span>

#include "wreckon/sim/world.hpp"

namespace wreckon::sim {

struct SeenWeapon {
  content::Index weapon = 0;
  Mount mount = Mount::front;
};

/// A car's weapons, less their ammunition, reload time and health, which only its driver knows.
class SeenWeapons {
 public:
  explicit SeenWeapons(std::span<const MountedWeapon> mounted) : mounted_(mounted) {}

  std::size_t size() const { return mounted_.size(); }
  SeenWeapon operator[](std::size_t i) const { return {mounted_[i].weapon, mounted_[i].mount}; }

 private:
  std::span<const MountedWeapon> mounted_;
};

/// All that anyone may know of a car that they can see. Messages and AI drivers get only this.
struct SeenCar {
  /// Implicit, since whoever has a whole car may look at it. It must not outlive `car`.
  SeenCar(const Car& car)
      : id(car.id),
        team(car.team),
        chassis(car.chassis),
        tyres(car.tyres),
        driver(car.driver),
        status(car.status),
        motion(car.motion),
        armour(car.armour),
        health(car.health),
        weapons(car.weapons),
        burning_turns(car.fire ? car.fire->turns_left : 0),
        queueing(car.queueing),
        dormant(car.dormant) {}

  CarId id;
  TeamId team;
  content::Index chassis;
  content::Index tyres;
  content::Index driver;
  Status status;
  Motion motion;
  EnumArray<Side, double> armour;
  Health health;
  SeenWeapons weapons;
  int burning_turns;
  bool queueing;
  bool dormant;

  Vec2 position() const { return motion.pose.position; }
  double speed() const { return length(motion.velocity); }
  bool active() const { return status == Status::active; }
  bool drivable() const { return is_drivable(status); }
};

Box body_of(const content::Catalogue& catalogue, const SeenCar& car);

/// False where the simulation lets the two pass through each other.
inline bool can_collide(const SeenCar& a, const SeenCar& b) {
  return a.id != b.id && !a.dormant && !b.dormant && !(a.queueing && b.queueing);
}

}  // namespace wreckon::sim
