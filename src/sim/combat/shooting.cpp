#include "steps.hpp"
#include "targeting.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/core/spatial_index.hpp"

namespace wreckon::sim::combat {
namespace {

/// Finds the cars near a line of fire. Most turns have no shot, and never build the index.
class Bystanders {
 public:
  Bystanders(const content::Catalogue& catalogue, const World& world)
      : catalogue_(catalogue), world_(world) {}

  std::span<const Car* const> between(const Car& shooter, const Car* target) {
    if (target == nullptr) return {};
    if (!index_) index_.emplace(bounds_of_cars());
    found_.clear();
    index_->for_each_in(bounds_of(Segment{shooter.position(), target->position()}),
                        [&](std::size_t i) { found_.push_back(&world_.cars[i]); });
    return found_;
  }

 private:
  std::vector<Aabb> bounds_of_cars() const {
    std::vector<Aabb> bounds;
    bounds.reserve(world_.cars.size());
    for (const Car& car : world_.cars) {
      const content::Chassis& chassis = catalogue_.chassis[car.chassis];
      bounds.push_back(around(car.position(), (chassis.length_m + chassis.width_m) / 2));
    }
    return bounds;
  }

  const content::Catalogue& catalogue_;
  const World& world_;
  std::optional<SpatialIndex> index_;
  std::vector<const Car*> found_;
};

void shoot(const Setting& setting, const Car& shooter, Move move, const MountedWeapon& gun,
           const Car& target, double roll, std::vector<Event>& events) {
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
  Bystanders bystanders(setting.catalogue, world);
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
      const Car* target = ordered && shot->target ? world.find(*shot->target) : nullptr;
      if (!ordered || objection_to(setting, car, *shot, target, bystanders.between(car, target))) {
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
