#pragma once

#include <vector>

#include "wreckon/ai/situation.hpp"
#include "wreckon/sim/gunnery.hpp"

// What two cars stand to do to each other. Everything is counted in kills: a blow that does a fifth
// of what would wreck that side is worth 0.2. So a fighter goes for its enemy's weakest side, and
// turns its own away.
namespace wreckon::ai::fight {

/// 1 at 0, a half at `halving`, and on down toward 0.
constexpr double fading(double value, double halving) { return 1 / (1 + square(value / halving)); }

/// A car at some moment in the future.
struct Posture {
  Box body;
  Vec2 velocity;
  double cornering = 0;
  double turn_rate = 0;  ///< the most that it could manage from here, in rad/s
};

class Fighter {
 public:
  /// Of another car's weapons, it knows only what the driver has seen.
  Fighter(const Situation& seen, const sim::SeenCar& car);

  const content::Chassis& chassis() const { return catalogue_.chassis[car_.chassis]; }
  double mass_kg() const { return chassis().mass_kg; }

  double loss(double points, sim::Side side) const {
    return std::min(1.0, points * kills_per_point_[side]);
  }
  double loss_in_impact(double closing_speed, sim::Side side, double other_mass_kg) const;

  /// Counts on it to fire, in this turn, every gun that bears on `target`. Call it once.
  void expect_shots_at(const sim::SeenCar& target);

  /// What its guns would do to `target`, `turns` from now, with a clear line of fire.
  double fire(const Posture& own, const Fighter& target, const Posture& theirs, int turns) const;
  /// What its guns promise in later turns: more, the less it has to turn and to close in.
  double gun_promise(const Posture& own, const Fighter& target, const Posture& theirs) const;
  /// What a ram promises: more, the nearer it is to a course that meets `target` soon and fast.
  double ram_promise(const Posture& own, const Fighter& target, const Posture& theirs) const;

 private:
  struct Gun {
    sim::MountedWeapon mounted;
    const content::Weapon* type = nullptr;
    double points = 0;    ///< what a hit is worth
    int reloaded_in = 0;  ///< turns until it can fire again, after any shot in this one
    double shots_a_turn = 0;
  };

  const content::Catalogue& catalogue_;
  const sim::SeenCar& car_;
  EnumArray<sim::Side, double> kills_per_point_;
  std::vector<Gun> guns_;
};

}  // namespace wreckon::ai::fight
