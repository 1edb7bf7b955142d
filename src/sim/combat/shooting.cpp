#include "steps.hpp"
#include "targeting.hpp"
#include "wreckon/core/dice.hpp"

namespace wreckon::sim::combat {
namespace {

void shoot(const Setting& setting, const Car& shooter, Move move, const MountedWeapon& gun,
           const SeenCar& target, double roll, std::vector<Event>& events) {
  const double chance = chance_of(setting, shooter, move, gun, target);
  const Segment line{shooter.position(), target.position()};
  events.push_back({.type = EventType::shot,
                    .car = shooter.id,
                    .other = target.id,
                    .at = line.a,
                    .to = line.b,
                    .weapon = gun.weapon,
                    .chance = chance});
  if (roll >= chance) return;
  const Box body = body_of(setting.catalogue, target);
  events.push_back({.type = EventType::hit,
                    .car = shooter.id,
                    .other = target.id,
                    .at = lerp(line.a, line.b, intersect(line, body).value_or(1)),
                    .weapon = gun.weapon,
                    .side = side_facing(body, line.a),
                    .damage = damage_by(setting, gun.weapon)});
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
                  std::uint64_t seed, int turn, std::vector<Event>& events) {
  std::optional<Sight> sight;  // most turns have no shot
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
      std::vector<const SeenCar*> bystanders;
      if (ordered && shot->target) {
        if (!sight) sight.emplace(world, Rules{});
        target = sight->everything().find(*shot->target);
      }
      if (target != nullptr) {
        bystanders = bystanders_in(setting.catalogue, sight->everything(),
                                   bounds_of(Segment{car.position(), target->position()}));
      }
      if (!ordered || objection_to(setting, car, *shot, target, bystanders)) {
        rest(weapon);
        continue;
      }
      if (target != nullptr) {
        shoot(setting, car, orders[i].move, weapon, *target, roll, events);
      } else {
        const Hazard& hazard = drop_hazard(setting, world, car, weapon.weapon);
        events.push_back({.type = EventType::drop,
                          .car = car.id,
                          .at = hazard.position,
                          .weapon = weapon.weapon,
                          .hazard = hazard.id});
      }
      spend_round(setting.catalogue, weapon, shot->target);
    }
  }
}

}  // namespace wreckon::sim::combat
