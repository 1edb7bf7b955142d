#pragma once

#include "wreckon/sim/vehicle.hpp"

// The one to-hit function, which serves the dice, the AI and the preview.
namespace wreckon::sim {

/// The unit vector along which a mount points, on a car that points along `facing`.
constexpr Vec2 mount_facing(Vec2 facing, Mount mount) {
  const Vec2 axis = mount == Mount::left || mount == Mount::right ? left_of(facing) : facing;
  return mount == Mount::rear || mount == Mount::right ? -axis : axis;
}

/// Whether something at `offset` from a car's centre lies in the `arc` of a weapon on `mount`.
inline bool in_arc(Vec2 facing, Mount mount, const content::Arc& arc, Vec2 offset) {
  return arc.covers(unrotate(offset, mount_facing(facing, mount)));
}

/// The share of its grip, from 0 to 1, that a car spends on turning: in the corner that it is in,
/// or in the one that `move` asks for, whichever is harder.
double cornering(const Vehicle& vehicle, const Motion& motion, Move move);

/// How a target looks from a gun.
struct Aim {
  double range_m = 0;         ///< from centre to centre
  double crossing_speed = 0;  ///< across the line of fire, relative to the shooter
  double presented_m = 0;     ///< the target's width across the line of fire
  double cornering = 0;       ///< the shooter's
};

inline Aim aim_at(const Motion& shooter, double cornering, const Box& target,
                  Vec2 target_velocity) {
  const Vec2 offset = target.centre - shooter.pose.position;
  const Vec2 across = left_of(unit(offset));
  return {length(offset), std::abs(dot(target_velocity - shooter.velocity, across)),
          2 * target.reach(across), cornering};
}

/// The chance that `gun` hits, given that `target` is in its arc and in sight.
double hit_chance(const content::Catalogue& catalogue, const SeenCar& shooter,
                  const MountedWeapon& gun, CarId target, const Aim& aim);

/// Whether a weapon can be used in this turn or a later one.
inline bool serviceable(const MountedWeapon& weapon) {
  return weapon.ammo > 0 && weapon.health > 0;
}
inline bool ready(const MountedWeapon& weapon) {
  return serviceable(weapon) && weapon.reload_turns == 0;
}

}  // namespace wreckon::sim
