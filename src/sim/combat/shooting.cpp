#include "steps.hpp"
#include "targeting.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/sim/objects.hpp"

namespace wreckon::sim::combat {
namespace {

/// What an aimed weapon leaves where it hits: only those of its effects that cover an area.
Object patch_left_by(const Setting& setting, const Blow& blow) {
  Object patch = object_of(setting.catalogue, *blow.weapon);
  patch.owner = blow.by;
  patch.position = blow.at;
  patch.effects = {.grip = blow.effects.grip,
                   .speed = blow.effects.speed,
                   .visibility_m = blow.effects.visibility_m};
  return patch;
}

/// Returns the blow, if it hits.
std::optional<Blow> shoot(const Setting& setting, const Car& shooter, Move move,
                          const MountedWeapon& gun, const SeenCar& target, double roll,
                          Report& report) {
  const double chance = chance_of(setting, shooter, move, gun, target);
  const Segment line{shooter.position(), target.position()};
  report.outcome.events.push_back({.type = EventType::shot,
                                   .car = shooter.id,
                                   .other = target.id,
                                   .at = line.a,
                                   .to = line.b,
                                   .weapon = gun.weapon,
                                   .chance = chance});
  if (roll >= chance) return std::nullopt;
  const Box body = body_of(setting.catalogue, target);
  const Blow blow{.victim = target.id,
                  .by = shooter.id,
                  .weapon = gun.weapon,
                  .at = lerp(line.a, line.b, intersect(line, body).value_or(1)),
                  .side = side_facing(body, line.a),
                  .effects = setting.catalogue.weapons[gun.weapon].effects};
  report_hit(setting, blow, report);
  return blow;
}

void spend_round(const content::Catalogue& catalogue, MountedWeapon& weapon,
                 std::optional<CarId> target) {
  --weapon.ammo;
  weapon.reload_turns = catalogue.weapons[weapon.weapon].reload_turns;
  weapon.streak = target && weapon.last_target == target ? weapon.streak + 1 : 1;
  weapon.last_target = target;
}

/// Waiting for a reload keeps a gun on its target. Holding fire does not.
void rest(MountedWeapon& weapon) {
  if (weapon.reload_turns > 0) {
    --weapon.reload_turns;
  } else {
    weapon.last_target.reset();
    weapon.streak = 0;
  }
}

}  // namespace

void fire_weapons(const Setting& setting, World& world, std::span<const Orders> orders,
                  std::uint64_t seed, int turn, Report& report) {
  std::optional<Sight> sight;  // most turns have no shot
  std::vector<Object> left;    // they land after the last shot, so new smoke blocks none
  for (std::size_t i = 0; i < world.cars.size(); ++i) {
    Car& car = world.cars[i];
    if (car.dormant || car.weapons.empty()) continue;
    Dice dice(seed, turn, car.id, "to hit");
    for (std::size_t slot = 0; slot < car.weapons.size(); ++slot) {
      // Rolled whether or not it fires, so that one weapon never shifts another's dice.
      const double roll = dice.uniform();
      MountedWeapon& weapon = car.weapons[slot];
      const auto shot = std::ranges::find(orders[i].fire, slot, &Shot::weapon);
      const bool ordered = shot != orders[i].fire.end();
      const SeenCar* target = nullptr;
      Cover cover;
      if (ordered && shot->target) {
        if (!sight) sight.emplace(world, Rules{});
        target = sight->everything().find(*shot->target);
      }
      if (target != nullptr) {
        cover = cover_in(setting.catalogue, sight->everything(),
                         bounds_of(Segment{car.position(), target->position()}));
      }
      if (!ordered || objection_to(setting, car, *shot, target, cover)) {
        rest(weapon);
        continue;
      }
      if (target == nullptr) {
        left.push_back(dropped_by(setting, car, weapon.weapon));
      } else if (const auto blow =
                     shoot(setting, car, orders[i].move, weapon, *target, roll, report);
                 blow && blow->effects.covers_an_area()) {
        left.push_back(patch_left_by(setting, *blow));
      }
      spend_round(setting.catalogue, weapon, shot->target);
    }
  }
  for (Object& each : left) {
    const Object& object = world.add(std::move(each));
    report.outcome.events.push_back({.type = EventType::drop,
                                     .car = object.owner,
                                     .at = object.position,
                                     .weapon = object.weapon,
                                     .object = object.id});
  }
}

}  // namespace wreckon::sim::combat
