#include "exchange.hpp"

#include "arms.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai::fight {

/// The arc cosine to within a quarter of a radian, at a fraction of its cost.
static double rough_angle(double cosine) {
  const double half_versine = std::max(0.0, (1 - cosine) / 2);
  return std::sqrt(half_versine) * (2 + (pi - 2) * square(half_versine));
}

Fighter::Fighter(const Situation& seen, const sim::SeenCar& car)
    : catalogue_(seen.setting.catalogue), car_(car) {
  const content::Catalogue& catalogue = catalogue_;
  for (const sim::Side side :
       {sim::Side::front, sim::Side::left, sim::Side::rear, sim::Side::right}) {
    kills_per_point_[side] = 1 / std::max(1.0, sim::points_to_wreck(catalogue, car, side));
  }
  const std::vector<sim::MountedWeapon> weapons =
      car.id == seen.self.id
          ? seen.own.weapons
          : guess_weapons(catalogue, car, seen.self.id, seen.turn, seen.shots_seen);
  for (const sim::MountedWeapon& mounted : weapons) {
    if (!is_usable_gun(catalogue, mounted)) continue;
    const content::Weapon& type = catalogue.weapons[mounted.weapon];
    guns_.push_back(
        {mounted, &type, harm_of_a_hit(type), mounted.reload_turns, 1.0 / (1 + type.reload_turns)});
  }
}

void Fighter::expect_shots_at(const sim::SeenCar& target) {
  // A slow gun promises more than its rate of fire while it is loaded, and less while it is not.
  constexpr int soon_turns = 3;
  constexpr double when_loaded = 0.8;
  constexpr double weight_of_soon = 0.45;
  const Vec2 offset = target.position() - car_.position();
  const Vec2 facing = direction(car_.motion.pose.heading);
  for (Gun& gun : guns_) {
    if (gun.reloaded_in == 0 && sim::in_arc(facing, gun.mounted.mount, gun.type->arc, offset) &&
        length(offset) < gun.type->range_m) {
      gun.reloaded_in = 1 + gun.type->reload_turns;
    }
    const double soon = gun.reloaded_in <= soon_turns ? std::max(gun.shots_a_turn, when_loaded) : 0;
    gun.shots_a_turn = std::lerp(gun.shots_a_turn, soon, weight_of_soon);
  }
}

double Fighter::loss_in_impact(double closing_speed, sim::Side side, double other_mass_kg) const {
  return loss(sim::impact_damage(catalogue_, closing_speed, mass_kg(), other_mass_kg, side), side);
}

double Fighter::fire(const Posture& own, const Fighter& target, const Posture& theirs,
                     int turns) const {
  double kills = 0;
  for (const Gun& gun : guns_) {
    if ((turns == 0 ? gun.mounted.reload_turns : gun.reloaded_in) > turns ||
        !sim::in_arc(own.body.facing, gun.mounted.mount, gun.type->arc,
                     theirs.body.centre - own.body.centre)) {
      continue;
    }
    const sim::Aim aim =
        sim::aim_at({{own.body.centre}, own.velocity}, own.cornering, theirs.body, theirs.velocity);
    kills += sim::hit_chance(catalogue_, car_, gun.mounted, target.car_.id, aim) *
             target.loss(gun.points, sim::side_facing(theirs.body, own.body.centre));
  }
  return kills;
}

double Fighter::gun_promise(const Posture& own, const Fighter& target,
                            const Posture& theirs) const {
  constexpr double time_to_turn_s = 0.42;
  constexpr double halving_angle = 0.9;
  constexpr double halving_share_of_range = 0.55;
  if (guns_.empty()) return 0;
  const Vec2 offset = theirs.body.centre - own.body.centre;
  const double range_m = std::max(1.0, length(offset));
  const sim::Side side = sim::side_facing(theirs.body, own.body.centre);
  double kills = 0;
  for (const Gun& gun : guns_) {
    const content::Weapon& type = *gun.type;
    const double off_axis =
        rough_angle(dot(sim::mount_facing(own.body.facing, gun.mounted.mount), offset) / range_m);
    // The weights were found for a quarter circle, so only the difference from that counts.
    const double wider_by = (type.arc.width_deg() - 90) * pi / 360;
    const double still_to_turn =
        std::max(0.0, off_axis - wider_by - time_to_turn_s * own.turn_rate);
    kills += target.loss(gun.points, side) * gun.shots_a_turn *
             fading(still_to_turn, halving_angle) *
             fading(range_m, halving_share_of_range * type.range_m);
  }
  return kills;
}

double Fighter::ram_promise(const Posture& own, const Fighter& target,
                            const Posture& theirs) const {
  constexpr double share_of_drive = 0.75;
  constexpr double longest_lead_s = 2;
  constexpr double halving_run_s = 1.3;
  const Vec2 offset = theirs.body.centre - own.body.centre;
  const double run_m =
      std::max(0.0, length(offset) - own.body.half_length - theirs.body.half_width);
  const double speed = dot(own.velocity, own.body.facing);
  const double final_speed =
      std::sqrt(square(std::max(0.0, speed)) + 2 * share_of_drive * chassis().drive * run_m);
  const double run_s = 2 * run_m / std::max(1.0, speed + final_speed);
  const Vec2 way = unit(offset + theirs.velocity * std::min(run_s, longest_lead_s));
  const double on_course = square(square((1 + dot(way, own.body.facing)) / 2));
  const sim::Side side = sim::side_facing(theirs.body, own.body.centre);
  return target.loss_in_impact(final_speed - dot(theirs.velocity, way), side, mass_kg()) *
         on_course * fading(run_s, halving_run_s);
}

}  // namespace wreckon::ai::fight
