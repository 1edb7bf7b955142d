#include "targeting.hpp"

#include <fmt/core.h>

#include "wreckon/core/refusal.hpp"
#include "wreckon/sim/gunnery.hpp"
#include "wreckon/sim/objects.hpp"
#include "wreckon/sim/weapons.hpp"

namespace wreckon::sim::combat {
namespace {

bool stands_in(const content::Catalogue& catalogue, const SeenCar& car, const Segment& line) {
  const content::Chassis& chassis = catalogue.chassis[car.chassis];
  return !car.dormant &&
         contains(bounds_of(line).grown(chassis.length_m + chassis.width_m), car.position()) &&
         overlaps(body_of(catalogue, car), line);
}

const char* objection_to_target(const Setting& setting, const Car& shooter,
                                const MountedWeapon& gun, const SeenCar& target,
                                const Cover& cover) {
  if (target.team == shooter.team) return "the target is on your own team";
  if (!target.active() || target.dormant) return "the target is out of the fight";
  const Segment line{shooter.position(), target.position()};
  const content::Weapon& type = setting.catalogue.weapons[gun.weapon];
  if (distance(line.a, line.b) > type.range_m) return "the target is out of range";
  if (!in_arc(direction(shooter.motion.pose.heading), gun.mount, type.arc, line.b - line.a)) {
    return "the target is outside its arc";
  }
  if (!setting.terrain.clear_between(line.a, line.b)) return "a wall blocks the line of sight";
  if (is_obscured(cover.smoke, line)) return "smoke blocks the line of sight";
  const bool blocked = std::ranges::any_of(cover.cars, [&](const SeenCar* car) {
    return car->id != shooter.id && car->id != target.id &&
           stands_in(setting.catalogue, *car, line);
  });
  return blocked ? "another car blocks the line of sight" : nullptr;
}

}  // namespace

const char* objection_to(const Setting& setting, const Car& shooter, const Shot& shot,
                         const SeenCar* target, const Cover& cover) {
  if (!shooter.active() || shooter.dormant) return "the car is out of the fight";
  if (shot.weapon >= shooter.weapons.size()) return "the car has no such weapon";
  const MountedWeapon& weapon = shooter.weapons[shot.weapon];
  if (weapon.health <= 0) return "it is destroyed";
  if (weapon.ammo <= 0) return "it is out of ammunition";
  if (weapon.reload_turns > 0) return "it is reloading";
  if (!setting.catalogue.weapons[weapon.weapon].is_aimed()) {
    return shot.target ? "it is dropped, and takes no target" : nullptr;
  }
  if (!shot.target) return "a gun needs a target";
  if (target == nullptr) return "there is no such target in sight";
  return objection_to_target(setting, shooter, weapon, *target, cover);
}

Cover cover_in(const content::Catalogue& catalogue, const View& view, const Aabb& area) {
  double largest_m = 0;
  for (const content::Chassis& chassis : catalogue.chassis) {
    largest_m = std::max(largest_m, chassis.length_m + chassis.width_m);
  }
  return {view.cars_in(area.grown(largest_m)), view.smoke};
}

double chance_of(const Setting& setting, const Car& shooter, Move move, const MountedWeapon& gun,
                 const SeenCar& target) {
  const Aim aim =
      aim_at(shooter.motion, cornering(vehicle_of(setting, shooter), shooter.motion, move),
             body_of(setting.catalogue, target), target.motion.velocity);
  return hit_chance(setting.catalogue, shooter, gun, target.id, aim);
}

}  // namespace wreckon::sim::combat

namespace wreckon::sim {

std::vector<ShotChance> possible_shots(const Setting& setting, const View& view, const Car& shooter,
                                       Move move) {
  std::vector<ShotChance> shots;
  for (std::size_t i = 0; i < shooter.weapons.size(); ++i) {
    const MountedWeapon& weapon = shooter.weapons[i];
    if (!ready(weapon)) continue;
    const content::Weapon& type = setting.catalogue.weapons[weapon.weapon];
    if (!type.is_aimed()) {
      if (!combat::objection_to(setting, shooter, {i}, nullptr, {})) shots.push_back({{i}, 1});
      continue;
    }
    const Aabb reach = around(shooter.position(), type.range_m);
    const combat::Cover near = combat::cover_in(setting.catalogue, view, reach);
    for (const SeenCar* target : near.cars) {
      if (!contains(reach, target->position())) continue;
      const Shot shot{i, target->id};
      if (combat::objection_to(setting, shooter, shot, target, near)) continue;
      shots.push_back({shot, combat::chance_of(setting, shooter, move, weapon, *target)});
    }
  }
  return shots;
}

void work_out_chances(const Setting& setting, const View& view, const Car& shooter, Move move,
                      std::span<ShotChance> shots) {
  for (auto& [shot, chance] : shots) {
    if (!shot.target) continue;
    chance = combat::chance_of(setting, shooter, move, shooter.weapons[shot.weapon],
                               *view.find(*shot.target));
  }
}

void check_shots(const Setting& setting, const View& view, const Car& shooter,
                 std::span<const Shot> shots) {
  const combat::Cover cover{view.cars, view.smoke};
  for (std::size_t i = 0; i < shots.size(); ++i) {
    const Shot& shot = shots[i];
    const SeenCar* target = shot.target ? view.find(*shot.target) : nullptr;
    const bool repeated = std::ranges::count(shots.first(i), shot.weapon, &Shot::weapon) > 0;
    const char* objection = repeated ? "it fires only once a turn"
                                     : combat::objection_to(setting, shooter, shot, target, cover);
    if (objection != nullptr) {
      throw Refusal("bad_order", fmt::format("weapon {} cannot fire: {}", shot.weapon, objection));
    }
  }
}

}  // namespace wreckon::sim
