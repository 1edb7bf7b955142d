#include "wreckon/ai/gunner.hpp"

#include <fmt/core.h>

#include "fighters_view.hpp"
#include "look_ahead/forecast.hpp"
#include "teamwork.hpp"
#include "wreckon/ai/harm.hpp"
#include "wreckon/sim/damage.hpp"
#include "wreckon/sim/gunnery.hpp"
#include "wreckon/sim/objects.hpp"
#include "wreckon/sim/weapons.hpp"

namespace wreckon::ai::fight {
namespace {

constexpr double drop_range_m = 30;
constexpr double hard_cornering = 0.5;
// Any slower, and a follower simply steers round the mine or stops.
constexpr double least_drop_speed = 7;
constexpr double widest_approach = 0.4;  // the tangent of the follower's angle off our tail

/// What an enemy might do.
// clang-format off
constexpr std::array<sim::Move, 2 * sim::flights_at_once> likely_moves{{
    {0, 0},       {-0.8, 0.3},  {0.8, 0.3}, {0, -0.8},  {0, 0.45},  {-0.8, -0.7},
    {0.8, -0.7},  {0, 1},       {-0.35, 0.1}, {0.35, 0.1}, {-1, 0.9}, {1, 0.9},
    {-0.45, 0.9}, {0.45, 0.9},  {-1, -0.15}, {1, -0.15}}};
// clang-format on

/// The fewer rounds are left, the better a shot must be.
double least_chance_worth_a_round(const Situation& seen, const sim::MountedWeapon& gun) {
  constexpr double hopeless = 0.1;
  constexpr double for_the_last_round = 0.3;
  constexpr double plenty_of_rounds = 25;
  if (seen.driver.tactics == content::Tactics::simple) return 0;
  return std::lerp(for_the_last_round, hopeless, std::min(1.0, gun.ammo / plenty_of_rounds));
}

/// The share of a kill that `points` from the direction of `source` would be.
double share_of_a_kill(const content::Catalogue& catalogue, const sim::SeenCar& car, Vec2 source,
                       double points) {
  const sim::Side side = sim::side_facing(sim::body_of(catalogue, car), source);
  return std::min(1.0, points / sim::points_to_wreck(catalogue, car, side));
}

/// What a blast on `target` does to other enemies, less what it does to this car and its team.
double worth_of_blast(const Situation& seen, const content::Effects& effects,
                      const sim::SeenCar& target) {
  constexpr double longest_half_car_m = 13;
  const content::Catalogue& catalogue = seen.setting.catalogue;
  const Segment line{seen.self.position(), target.position()};
  const Vec2 at =
      lerp(line.a, line.b, intersect(line, sim::body_of(catalogue, target)).value_or(1));
  double worth = 0;
  for (const sim::SeenCar* car :
       seen.view.cars_in(around(at, effects.blast_radius_m + longest_half_car_m))) {
    if (car->id == target.id || !car->active()) continue;
    const double points = sim::blast_damage(effects, distance(sim::body_of(catalogue, *car), at));
    worth += (seen.is_enemy(*car) ? 1 : -1) * share_of_a_kill(catalogue, *car, at, points);
  }
  return worth;
}

/// Whether `enemy` has a gun that could fire at this car now, ammunition allowing.
bool is_covered_by(const Situation& seen, const sim::SeenCar& enemy) {
  const Segment line{enemy.position(), seen.self.position()};
  for (std::size_t i = 0; i < enemy.weapons.size(); ++i) {
    const content::Weapon& weapon = seen.setting.catalogue.weapons[enemy.weapons[i].weapon];
    if (is_gun(weapon) && distance(line.a, line.b) <= weapon.range_m &&
        sim::in_arc(direction(enemy.motion.pose.heading), enemy.weapons[i].mount, weapon.arc,
                    line.b - line.a)) {
      return seen.setting.terrain.clear_between(line.a, line.b) &&
             !sim::is_obscured(seen.view.smoke, line);
    }
  }
  return false;
}

/// Smoke blocks fire both ways, so it pays only against an enemy that this car cannot answer.
bool worth_screening_off(const Situation& seen, const sim::SeenCar& enemy,
                         std::span<const sim::ShotChance> shots) {
  return seen.is_enemy(enemy) && is_covered_by(seen, enemy) &&
         std::ranges::none_of(shots, [&](const sim::ShotChance& each) {
           const content::Index weapon = seen.own.weapons[each.shot.weapon].weapon;
           return each.shot.target == enemy.id && is_gun(seen.setting.catalogue.weapons[weapon]);
         });
}

/// The share of a kill that an aimed shot can be expected to bring.
double worth_of(const Situation& seen, const content::Weapon& weapon, const sim::ShotChance& shot,
                std::span<const sim::ShotChance> shots) {
  constexpr double for_a_screen = 0.05;
  const sim::SeenCar& target = *seen.view.find(*shot.shot.target);
  double worth =
      share_of_a_kill(seen.setting.catalogue, target, seen.self.position(), harm_of_a_hit(weapon));
  if (weapon.effects.blast > 0) worth += worth_of_blast(seen, weapon.effects, target);
  if (weapon.effects.obscures() && worth_screening_off(seen, target, shots)) worth += for_a_screen;
  return shot.chance * worth;
}

bool is_behind(const Situation& seen, const sim::SeenCar& car) {
  static const content::Arc quarter;
  return sim::in_arc(direction(seen.self.motion.pose.heading), sim::Mount::rear, quarter,
                     car.position() - seen.self.position());
}

/// The car that would run into what this one dropped now, if any would.
const sim::SeenCar* follower_of(const Situation& seen, sim::Move move) {
  const sim::Motion& motion = seen.self.motion;
  const Vec2 facing = direction(motion.pose.heading);
  if (dot(motion.velocity, facing) < least_drop_speed ||
      sim::cornering(seen.vehicle, motion, move) > hard_cornering) {
    return nullptr;
  }

  // It is the nearest car behind that would run into it.
  const sim::SeenCar* follower = nullptr;
  double nearest_m2 = square(drop_range_m);
  for (const sim::SeenCar* car : seen.view.cars_in(around(motion.pose.position, drop_range_m))) {
    const Vec2 offset = car->position() - motion.pose.position;
    if (length_squared(offset) < nearest_m2 && car->id != seen.self.id && car->active() &&
        !car->dormant && is_behind(seen, *car) &&
        seen.setting.terrain.clear_between(motion.pose.position, car->position())) {
      follower = car;
      nearest_m2 = length_squared(offset);
    }
  }
  if (follower == nullptr) return nullptr;
  const Vec2 toward_us = unit(motion.pose.position - follower->position());
  const Vec2 approach = unrotate(follower->motion.velocity, toward_us);
  const bool follows =
      approach.x >= least_drop_speed && std::abs(approach.y) <= widest_approach * approach.x;
  return follows ? follower : nullptr;
}

/// The chance that `enemy` drives onto `object` in this turn, before it can have seen it. It is
/// taken to favour the moves that point it at `goal`.
double chance_of_running_over(const Situation& seen, const sim::SeenCar& enemy,
                              const Obstacle& object, Vec2 goal) {
  const auto moves = candidates_of(seen.ground, sim::vehicle_of(seen.setting, enemy),
                                   {enemy.motion}, likely_moves);
  double touching = 0;
  double total = 0;
  for (const Candidate& move : moves) {
    const auto [position, facing] = move.path.back();
    const double appeal = square(square(2 + dot(facing, unit(goal - position))));
    total += appeal;
    if (LookAhead::contact_with(object, move.sweep(), {})) touching += appeal;
  }
  return touching / total;
}

/// A skilled driver also drops a weapon in a close fight, right into an enemy's way.
bool lands_in_an_enemys_way(const Situation& seen, content::Index weapon, sim::Move move) {
  constexpr double least_chance = 0.4;
  constexpr double swerve_m = 7;
  constexpr double victim_range_m = 16;
  if (!is_skilled(seen.driver) || !seen.setting.catalogue.weapons[weapon].effects.harms())
    return false;
  const sim::Object dropped = sim::dropped_by(seen.setting, seen.self, weapon);
  const Vec2 rest = sim::position_after(dropped, 1);
  const sim::SeenCar* victim = nullptr;
  for (const sim::SeenCar* car : seen.view.cars_in(around(rest, drop_range_m))) {
    if (car->id == seen.self.id || !car->active() || car->dormant ||
        distance(Segment{car->position(), car->position() + car->motion.velocity}, rest) > swerve_m)
      continue;
    if (!seen.is_enemy(*car)) return false;
    if (distance(car->position(), seen.self.position()) < victim_range_m) victim = car;
  }
  if (victim == nullptr) return false;
  Obstacle object{.object = &dropped,
                  .half_size = {dropped.radius_m, dropped.radius_m},
                  .shape = Shape::trigger};
  forecast_slide(object);
  return chance_of_running_over(seen, *victim, object, seen.fly(move).end.pose.position) >=
         least_chance;
}

bool worth_dropping(const Situation& seen, content::Index weapon, sim::Move move,
                    std::span<const sim::ShotChance> shots) {
  constexpr double farthest_threat_m = 100;
  constexpr double condition_worth_a_repair = 0.8;
  if (lands_in_an_enemys_way(seen, weapon, move)) return true;
  const content::Effects& effects = seen.setting.catalogue.weapons[weapon].effects;
  const auto needs_screening_off = [&](const sim::SeenCar* car) {
    return is_behind(seen, *car) && worth_screening_off(seen, *car, shots);
  };
  if (effects.obscures() &&
      std::ranges::any_of(seen.view.cars_in(around(seen.self.position(), farthest_threat_m)),
                          needs_screening_off)) {
    return true;
  }
  const sim::SeenCar* follower = follower_of(seen, move);
  if (follower == nullptr) return false;
  if (seen.is_enemy(*follower)) return effects.harms() || effects.changes_traction();
  return effects.helps() && !effects.harms() &&
         sim::condition(seen.setting.catalogue, *follower) < condition_worth_a_repair;
}

void note(const Situation& seen, const sim::ShotChance& shot) {
  if (seen.explanation == nullptr) return;
  const content::Index weapon = seen.own.weapons[shot.shot.weapon].weapon;
  seen.explanation->saw.push_back(fmt::format("a {:.0f}% shot at car {} with {}", 100 * shot.chance,
                                              *shot.shot.target,
                                              seen.setting.catalogue.weapons[weapon].name));
}

}  // namespace
}  // namespace wreckon::ai::fight

namespace wreckon::ai {

std::vector<sim::Shot> choose_shots(const Situation& seen, sim::Move move) {
  std::vector<sim::Shot> chosen;
  double chosen_worth = 0;
  // They come weapon by weapon.
  const std::vector<sim::ShotChance> shots =
      sim::possible_shots(seen.setting, seen.view, seen.own, move);
  const fight::Team team(seen);
  for (const sim::ShotChance& shot : shots) {
    const sim::MountedWeapon& gun = seen.own.weapons[shot.shot.weapon];
    const content::Weapon& weapon = seen.setting.catalogue.weapons[gun.weapon];
    if (!shot.shot.target) {
      if (fight::worth_dropping(seen, gun.weapon, move, shots)) chosen.push_back(shot.shot);
      continue;
    }
    fight::note(seen, shot);
    if (shot.chance < fight::least_chance_worth_a_round(seen, gun)) continue;
    const double worth = fight::worth_of(seen, weapon, shot, shots) *
                         team.worth_of_a_shot_at(*seen.view.find(*shot.shot.target));
    if (worth <= 0) continue;
    if (!chosen.empty() && chosen.back().weapon == shot.shot.weapon) {
      if (worth <= chosen_worth) continue;
      chosen.pop_back();
    }
    chosen.push_back(shot.shot);
    chosen_worth = worth;
  }
  return chosen;
}

}  // namespace wreckon::ai
