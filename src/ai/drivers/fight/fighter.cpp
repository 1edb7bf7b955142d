#include "fighter.hpp"

#include "arms.hpp"
#include "fighters_view.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai::fight {

static constexpr std::array all_sides{sim::Side::front, sim::Side::left, sim::Side::rear,
                                      sim::Side::right};

Posture posture_of(const Situation& seen, const sim::Vehicle& vehicle, const sim::Motion& motion,
                   Vec2 facing) {
  constexpr double most_room_m = 25;
  constexpr double moment_s = 0.7;
  const Vec2 centre = motion.pose.position;
  const Vec2 half_turn = unit({1, motion.spin * moment_s / 2});
  return {
      .body = sim::body_of(*vehicle.chassis, sim::Sample{centre, facing}),
      .velocity = motion.velocity,
      .spin = motion.spin,
      .cornering = sim::cornering(vehicle, motion, {}),
      .grip = vehicle.grip * seen.ground.traction(*vehicle.tyres, centre).grip,
      .room_m = most_room_m *
                seen.setting.terrain.raycast({centre, centre + facing * most_room_m}).value_or(1),
      .later_centre = centre + rotate(motion.velocity, half_turn) * moment_s,
      .later_facing = rotate(rotate(facing, half_turn), half_turn)};
}

Hull::Hull(const content::Catalogue& catalogue, const sim::SeenCar& car)
    : catalogue_(&catalogue),
      shell_{.chassis = car.chassis, .armour = catalogue.chassis[car.chassis].armour} {
  double when_new = 0;
  for (const sim::Side side : all_sides) when_new += sim::points_to_wreck(catalogue, shell_, side);
  kills_per_point_ = all_sides.size() / when_new;
  shell_.armour = car.armour;
  shell_.health = car.health;
  measure();
}

void Hull::take(sim::Side side, double points) {
  if (points <= 0) return;
  sim::take_damage(*catalogue_, shell_, side, points);
  measure();
}

void Hull::measure() {
  constexpr EnumArray<sim::Side, double> share_of_hits{{0.5, 0.2, 0.1, 0.2}};
  constexpr double least_left = 1e-3;
  const sim::SeenCar car(shell_);
  double weakness = 0;
  for (const sim::Side side : all_sides) {
    left_[side] = sim::points_to_wreck(*catalogue_, car, side) * kills_per_point_;
    weakness += share_of_hits[side] / std::max(least_left, left_[side]);
  }
  strength_ = sim::beyond_repair(shell_) ? 0 : 1 / weakness;
}

Fighter::Fighter(const Situation& seen, const sim::SeenCar& car)
    : hull(seen.setting.catalogue, car),
      catalogue_(seen.setting.catalogue),
      car_(car),
      vehicle_(sim::vehicle_of(seen.setting, car)) {
  const bool own = car.id == seen.self.id;
  const auto guessed =
      own ? std::vector<sim::MountedWeapon>{}
          : guess_weapons(catalogue_, car, seen.self.id, seen.turn, seen.shots_seen);
  for (const sim::MountedWeapon& mounted : own ? seen.own.weapons : guessed) {
    const content::Weapon& type = catalogue_.weapons[mounted.weapon];
    if (is_usable_gun(catalogue_, mounted)) {
      const double points = harm_of_a_hit(type);
      guns_.push_back({mounted, &type, points, points * type.accuracy / (1 + type.reload_turns),
                       std::cos(type.arc.width_deg() * pi / 360)});
    } else if (!type.is_aimed() && sim::ready(mounted)) {
      firepower_.dropped = std::max(firepower_.dropped, harm_of_a_hit(type));
    }
  }
  // The valuation would lure the enemy onto its tail, which pays only with a skilled gunner.
  if (own && !is_skilled(seen.driver)) firepower_.dropped = 0;
  add_up_guns();
}

void Fighter::add_up_guns() {
  firepower_ = {.dropped = firepower_.dropped};
  for (const Gun& gun : guns_) {
    for (const sim::Side side : all_sides) {
      const Vec2 out = sim::mount_facing({1, 0}, content::mount_on(side));
      if (sim::in_arc({1, 0}, gun.mounted.mount, gun.type->arc, out))
        firepower_.a_turn[side] += gun.points_a_turn;
    }
    if (gun.mounted.reload_turns <= 1) firepower_.soon += gun.points;
    firepower_.in_all += gun.points * gun.mounted.ammo;
    firepower_.range_m = std::max(firepower_.range_m, gun.type->range_m);
  }
}

bool Fighter::can_fire(const Gun& gun, Vec2 facing, Vec2 offset) {
  return gun.mounted.reload_turns == 0 && length_squared(offset) <= square(gun.type->range_m) &&
         sim::in_arc(facing, gun.mounted.mount, gun.type->arc, offset);
}

double Fighter::fire(const Posture& own, CarId target, const Posture& theirs) const {
  double points = 0;
  for (const Gun& gun : guns_) {
    if (!can_fire(gun, own.body.facing, theirs.body.centre - own.body.centre)) continue;
    const sim::Aim aim =
        sim::aim_at({{own.body.centre}, own.velocity}, own.cornering, theirs.body, theirs.velocity);
    points += gun.points * sim::hit_chance(catalogue_, car_, gun.mounted, target, aim);
  }
  return points;
}

double Fighter::promise(Vec2 facing, Vec2 toward, double range_m) const {
  constexpr double well_inside = 0.1;
  constexpr double halving_shortfall = 0.5;
  constexpr double halving_share_of_range = 0.6;
  double points = 0;
  for (const Gun& gun : guns_) {
    const double cosine = dot(sim::mount_facing(facing, gun.mounted.mount), toward);
    const double shortfall = std::max(0.0, gun.edge_cosine + well_inside - cosine);
    points += gun.points_a_turn * fading(shortfall, halving_shortfall) *
              fading(range_m, halving_share_of_range * gun.type->range_m);
  }
  return points;
}

void Fighter::end_turn(const Posture& own, const sim::SeenCar* target) {
  for (Gun& gun : guns_) {
    sim::MountedWeapon& mounted = gun.mounted;
    if (target != nullptr && can_fire(gun, own.body.facing, target->position() - own.body.centre)) {
      mounted.streak = mounted.last_target == target->id ? mounted.streak + 1 : 1;
      mounted.last_target = target->id;
      mounted.reload_turns = gun.type->reload_turns;
      --mounted.ammo;
    } else if (mounted.reload_turns > 0) {
      --mounted.reload_turns;
    } else {
      mounted.streak = 0;
    }
  }
  guns_.erase(
      std::ranges::remove(guns_, 0, [](const Gun& gun) { return gun.mounted.ammo; }).begin(),
      guns_.end());
  add_up_guns();
}

}  // namespace wreckon::ai::fight
