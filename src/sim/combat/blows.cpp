#include "steps.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::sim::combat {

Event impact_event(const Setting& setting, const World& world, const Impact& impact) {
  const auto mass_kg = [&](const Car* car) {
    return car != nullptr ? setting.catalogue.chassis[car->chassis].mass_kg : infinity;
  };
  const auto damage_to = [&](const Car* car, Side side, const Car* other) {
    if (!setting.rules.damage || !car->active()) return 0.0;
    return impact_damage(impact.closing_speed, mass_kg(car), mass_kg(other), side);
  };
  const Car* car = world.find(impact.car);
  const Car* other = impact.other ? world.find(*impact.other) : nullptr;
  Event event{.type = EventType::impact,
              .t = impact.t,
              .car = impact.car,
              .other = impact.other,
              .at = impact.at,
              .side = impact.side,
              .damage = damage_to(car, impact.side, other),
              .speed = impact.closing_speed};
  if (other != nullptr) event.other_damage = damage_to(other, impact.other_side, car);
  return event;
}

void apply_damage(const Setting& setting, World& world, std::span<const Impact> impacts,
                  std::vector<Event>& events) {
  if (!setting.rules.damage) return;
  std::vector<Event> kills;
  const auto strike = [&](CarId victim, Side side, double points, std::optional<CarId> by) {
    Car& car = *world.find(victim);
    if (!car.active() || points <= 0) return;
    take_damage(setting.catalogue, car, side, points);
    if (!beyond_repair(car)) return;
    car.status = Status::wrecked;
    if (by == victim) by.reset();
    kills.push_back(
        {.type = EventType::kill, .t = 1, .car = victim, .other = by, .at = car.position()});
  };

  auto impact = impacts.begin();
  for (const Event& event : events) {
    if (event.type == EventType::impact) {
      strike(impact->car, impact->side, *event.damage, impact->other);
      if (impact->other) strike(*impact->other, impact->other_side, *event.other_damage, event.car);
      ++impact;
    } else if (event.type == EventType::hit) {
      if (setting.catalogue.weapons[*event.weapon].kind == content::WeaponKind::spikes) {
        puncture(setting.catalogue, *world.find(*event.other), *event.damage);
      } else {
        strike(*event.other, *event.side, *event.damage, event.car);
      }
    }
  }
  events.insert(events.end(), kills.begin(), kills.end());
}

}  // namespace wreckon::sim::combat
