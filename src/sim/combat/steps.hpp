#pragma once

#include <span>
#include <vector>

#include "wreckon/sim/movement.hpp"
#include "wreckon/sim/orders.hpp"

// The steps of a turn. Each only notes its blows, and the last applies them all, so that no car's
// turn depends on another's having come first.
namespace wreckon::sim::combat {

/// Effects that reach one car at one moment.
struct Blow {
  double t = 0;
  CarId victim = 0;
  std::optional<CarId> by;
  std::optional<content::Index> weapon;
  Vec2 at;
  Side side = Side::front;
  content::Effects effects;
};

/// What has happened so far in the turn.
struct Report {
  Outcome outcome;
  std::vector<Blow> blows;
};

/// Notes the blow, and tells of it in a `hit` event, which is returned for more detail.
Event& report_hit(const Setting& setting, const Blow& blow, Report& report);

/// Each car that is on fire burns for one more turn.
void burn_cars(const Setting& setting, World& world, Report& report);

/// Fires and drops the weapons that `orders` ask for, and reloads the rest.
void fire_weapons(const Setting& setting, World& world, std::span<const Orders> orders,
                  std::uint64_t seed, int turn, Report& report);

void report_impact(const Setting& setting, const World& world, const Impact& impact,
                   Report& report);

/// Slides and ages the objects, and finds the cars that touch them. Those from `first_new` on were
/// dropped this turn, and spare their own car.
void sweep_objects(const Setting& setting, World& world, ObjectId first_new, Report& report);

/// For each blow that has a blast, adds the blows to the other cars within its radius.
void spread_blasts(const Setting& setting, const World& world, Report& report);

/// Applies the blows in order of time, and adds the kills.
void apply_blows(const Setting& setting, World& world, Report& report);

/// Carried objects go where their cars have gone, and fall from cars that are out of play.
void carry_objects(World& world);

}  // namespace wreckon::sim::combat
