#include "wreckon/ai/gunner.hpp"

#include <fmt/core.h>

#include "wreckon/ai/harm.hpp"
#include "wreckon/sim/damage.hpp"
#include "wreckon/sim/gunnery.hpp"
#include "wreckon/sim/weapons.hpp"

namespace wreckon::ai::fight {
namespace {

constexpr double drop_range_m = 30;
constexpr double hard_cornering = 0.5;
// Any slower, and a follower simply steers round the mine or stops.
constexpr double least_drop_speed = 7;
constexpr double widest_approach = 0.4;  // the tangent of the follower's angle off our tail

/// The fewer rounds are left, the better a shot must be.
double least_chance_worth_a_round(const Situation& seen, const sim::MountedWeapon& gun) {
  constexpr double hopeless = 0.1;
  constexpr double for_the_last_round = 0.3;
  constexpr double plenty_of_rounds = 25;
  if (seen.driver.tactics == content::Tactics::simple) return 0;
  return std::lerp(for_the_last_round, hopeless, std::min(1.0, gun.ammo / plenty_of_rounds));
}

/// The share of a kill that a shot can be expected to bring.
double worth_of(const Situation& seen, const sim::MountedWeapon& gun, const sim::ShotChance& shot) {
  const content::Catalogue& catalogue = seen.setting.catalogue;
  const sim::SeenCar& target = *seen.view.find(*shot.shot.target);
  const sim::Side side = sim::side_facing(sim::body_of(catalogue, target), seen.self.position());
  const double to_wreck = sim::points_to_wreck(catalogue, target, side);
  return shot.chance * std::min(1.0, harm_of_a_hit(catalogue.weapons[gun.weapon]) / to_wreck);
}

bool worth_dropping(const Situation& seen, sim::Move move) {
  const sim::Motion& motion = seen.self.motion;
  const Vec2 facing = direction(motion.pose.heading);
  if (dot(motion.velocity, facing) < least_drop_speed ||
      sim::cornering(seen.vehicle, motion, move) > hard_cornering) {
    return false;
  }

  // It is the nearest car behind that would run into it.
  const sim::SeenCar* follower = nullptr;
  double nearest_m2 = square(drop_range_m);
  for (const sim::SeenCar* car : seen.view.cars_in(around(motion.pose.position, drop_range_m))) {
    const Vec2 offset = car->position() - motion.pose.position;
    if (length_squared(offset) < nearest_m2 && car->id != seen.self.id && car->active() &&
        !car->dormant && sim::in_arc(facing, sim::Mount::rear, content::Arc(), offset) &&
        seen.setting.terrain.clear_between(motion.pose.position, car->position())) {
      follower = car;
      nearest_m2 = length_squared(offset);
    }
  }
  if (follower == nullptr || !seen.is_enemy(*follower)) return false;
  const Vec2 toward_us = unit(motion.pose.position - follower->position());
  const Vec2 approach = unrotate(follower->motion.velocity, toward_us);
  return approach.x >= least_drop_speed && std::abs(approach.y) <= widest_approach * approach.x;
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
  for (const sim::ShotChance& shot : sim::possible_shots(seen.setting, seen.view, seen.own, move)) {
    if (!shot.shot.target) {
      if (fight::worth_dropping(seen, move)) chosen.push_back(shot.shot);
      continue;
    }
    fight::note(seen, shot);
    const sim::MountedWeapon& gun = seen.own.weapons[shot.shot.weapon];
    if (shot.chance < fight::least_chance_worth_a_round(seen, gun)) continue;
    const double worth = fight::worth_of(seen, gun, shot);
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
