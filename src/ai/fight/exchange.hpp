#pragma once

#include "surroundings.hpp"

// What two cars stand to do to each other. Everything is counted in kills: a blow that does a fifth
// of what would wreck that side is worth 0.2. So a fighter goes for its enemy's weakest side, and
// turns its own away.
namespace wreckon::ai::fight {

/// A car at some moment in the future.
struct Posture {
  Box body;
  Vec2 velocity;
  double cornering = 0;
};

class Fighter {
 public:
  Fighter(const content::Catalogue& catalogue, const sim::Car& car);

  const sim::Car& car() const { return car_; }
  const content::Chassis& chassis() const { return catalogue_.chassis[car_.chassis]; }
  double mass_kg() const { return chassis().mass_kg; }

  double loss(double points, sim::Side side) const {
    return std::min(1.0, points * kills_per_point_[side]);
  }
  double loss_in_impact(double closing_speed, sim::Side side, double other_mass_kg) const;

  /// What its guns would do to `target` in one turn, `turns` from now, with a clear line of fire.
  double fire(const Posture& own, const Fighter& target, const Posture& theirs, int turns) const;
  /// What its guns promise in later turns: more, the less it has to turn and to close in.
  double promise(const Posture& own, const Fighter& target, const Posture& theirs) const;

 private:
  const content::Catalogue& catalogue_;
  const sim::Car& car_;
  EnumArray<sim::Side, double> kills_per_point_;
};

}  // namespace wreckon::ai::fight
