#include "steps.hpp"
#include "tracks.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::sim::combat {
namespace {

/// The part of `blow`'s blast that reaches `car`, which was not the one struck.
std::optional<Blow> blast_on(const Setting& setting, const Blow& blow, const Car& car,
                             const Outcome& outcome) {
  const content::Chassis& chassis = setting.catalogue.chassis[car.chassis];
  const double reach_m = blow.effects.blast_radius_m + turn_reach_m + chassis.length_m;
  if (length_squared(car.position() - blow.at) > square(reach_m)) return std::nullopt;

  const Box body = body_of(chassis, pose_at(track_or_standstill(outcome, car), blow.t));
  const double points = blast_damage(blow.effects, distance(body, blow.at));
  if (points == 0 || !setting.terrain.clear_between(blow.at, body.centre)) return std::nullopt;
  const Segment line{blow.at, body.centre};
  return Blow{.t = blow.t,
              .victim = car.id,
              .by = blow.by,
              .weapon = blow.weapon,
              .at = lerp(line.a, line.b, intersect(line, body).value_or(1)),
              .side = side_facing(body, blow.at),
              .effects = {.damage = points}};
}

/// Fires do not add up: a new one takes over only if it has at least as much harm left to do.
void set_alight(Car& car, const Blow& blow) {
  const Fire fire{.points = blow.effects.burn,
                  .turns_left = blow.effects.burn_turns,
                  .side = blow.side,
                  .by = blow.by,
                  .weapon = blow.weapon};
  if (!car.fire || fire.points * fire.turns_left >= car.fire->points * car.fire->turns_left) {
    car.fire = fire;
  }
}

void apply_blow(const Setting& setting, const Blow& blow, Car& car) {
  const content::Effects& effects = blow.effects;
  if (effects.repair > 0) repair(setting.catalogue, car, effects.repair);
  if (effects.rearm > 0) rearm(setting.catalogue, car, effects.rearm);
  if (!setting.rules.damage) return;
  take_damage(setting.catalogue, car, blow.side, effects.damage + effects.blast);
  puncture(setting.catalogue, car, effects.puncture);
  if (effects.burn > 0) set_alight(car, blow);
}

}  // namespace

Event& report_hit(const Setting& setting, const Blow& blow, Report& report) {
  report.blows.push_back(blow);
  return report.outcome.events.emplace_back(
      Event{.type = EventType::hit,
            .t = blow.t,
            .car = blow.by,
            .other = blow.victim,
            .at = blow.at,
            .weapon = blow.weapon,
            .side = blow.side,
            .damage = setting.rules.damage ? blow.effects.points() : 0});
}

void burn_cars(const Setting& setting, World& world, Report& report) {
  for (Car& car : world.cars) {
    if (!car.active()) car.fire.reset();
    if (!car.fire) continue;
    const Blow blow{.victim = car.id,
                    .by = car.fire->by,
                    .weapon = car.fire->weapon,
                    .at = car.position(),
                    .side = car.fire->side,
                    .effects = {.damage = car.fire->points}};
    report_hit(setting, blow, report).reason = "burn";
    if (--car.fire->turns_left <= 0) car.fire.reset();
  }
}

void report_impact(const Setting& setting, const World& world, const Impact& impact,
                   Report& report) {
  const auto mass_kg = [&](const Car* car) {
    return car != nullptr ? setting.catalogue.chassis[car->chassis].mass_kg : infinity;
  };
  const auto strike = [&](const Car* car, Side side, const Car* other) {
    if (!setting.rules.damage || !car->active()) return 0.0;
    const double points =
        impact_damage(setting.catalogue, impact.closing_speed, mass_kg(car), mass_kg(other), side);
    if (points == 0) return points;
    report.blows.push_back({.t = impact.t,
                            .victim = car->id,
                            .by = other != nullptr ? std::optional(other->id) : std::nullopt,
                            .side = side,
                            .effects = {.damage = points}});
    return points;
  };
  const Car* car = world.find(impact.car);
  const Car* other = impact.other ? world.find(*impact.other) : nullptr;
  Event event{.type = EventType::impact,
              .t = impact.t,
              .car = impact.car,
              .other = impact.other,
              .at = impact.at,
              .side = impact.side,
              .damage = strike(car, impact.side, other),
              .speed = impact.closing_speed};
  if (other != nullptr) event.other_damage = strike(other, impact.other_side, car);
  report.outcome.events.push_back(std::move(event));
}

void spread_blasts(const Setting& setting, const World& world, Report& report) {
  const std::size_t direct = report.blows.size();
  for (std::size_t i = 0; i < direct; ++i) {
    if (report.blows[i].effects.blast == 0) continue;
    const Blow blow = report.blows[i];  // a copy, since the list grows
    report.outcome.events.push_back({.type = EventType::blast,
                                     .t = blow.t,
                                     .car = blow.by,
                                     .at = blow.at,
                                     .weapon = blow.weapon,
                                     .radius = blow.effects.blast_radius_m});
    for (const Car& car : world.cars) {
      if (car.id == blow.victim || !car.active() || car.dormant) continue;
      if (const auto part = blast_on(setting, blow, car, report.outcome)) {
        report_hit(setting, *part, report).reason = "blast";
      }
    }
  }
}

void apply_blows(const Setting& setting, World& world, Report& report) {
  std::ranges::stable_sort(report.blows, {}, &Blow::t);
  for (const Blow& blow : report.blows) {
    Car& car = *world.find(blow.victim);
    if (!car.active()) continue;
    apply_blow(setting, blow, car);
    if (!beyond_repair(car)) continue;
    car.status = Status::wrecked;
    car.fire.reset();
    report.outcome.events.push_back({.type = EventType::kill,
                                     .t = 1,
                                     .car = car.id,
                                     .other = blow.by != car.id ? blow.by : std::nullopt,
                                     .at = car.position()});
  }
}

}  // namespace wreckon::sim::combat
