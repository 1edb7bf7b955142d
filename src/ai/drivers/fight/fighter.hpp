#pragma once

#include <boost/container/small_vector.hpp>

#include "wreckon/ai/situation.hpp"
#include "wreckon/sim/gunnery.hpp"

// A car as a fight sees it: where it stands, what it can take, and what it can deal. Harm is
// counted in kills, where 1 is what wrecks a new car on an average side.
namespace wreckon::ai::fight {

/// 1 at 0, a half at `halving`, and on down toward 0.
constexpr double fading(double value, double halving) {
  return square(halving) / (square(halving) + square(value));
}

/// A car at the start of some turn.
struct Posture {
  Box body;
  Vec2 velocity;
  double spin = 0;
  double cornering = 0;
  double grip = 0;    ///< on the ground there
  double room_m = 0;  ///< before the wall ahead
  Vec2 later_centre;  ///< a moment later, if it coasts
  Vec2 later_facing;
};

/// `facing` is the direction of the motion's heading.
Posture posture_of(const Situation& seen, const sim::Vehicle& vehicle, const sim::Motion& motion,
                   Vec2 facing);

/// What a car can still take.
class Hull {
 public:
  Hull(const content::Catalogue& catalogue, const sim::SeenCar& car);

  void take(sim::Side side, double points);

  double kills_per_point() const { return kills_per_point_; }
  /// In kills, on that side.
  double left(sim::Side side) const { return left_[side]; }
  /// The same over all sides. The weakest, and those most often hit, count for most.
  double strength() const { return strength_; }
  bool wrecked() const { return strength_ == 0; }

 private:
  void measure();

  const content::Catalogue* catalogue_;
  sim::Car shell_;  ///< only its chassis, armour and health
  double kills_per_point_ = 0;
  EnumArray<sim::Side, double> left_;
  double strength_ = 0;
};

/// What a car's weapons come to, in points of damage.
struct Firepower {
  EnumArray<sim::Side, double> a_turn;  ///< toward each side
  double soon = 0;                      ///< from the guns that can fire in this turn or the next
  double in_all = 0;                    ///< from every round that is left
  double dropped = 0;                   ///< from the worst thing that it can drop in this turn
  double range_m = 0;
};

class Fighter {
 public:
  /// Of another car's weapons, it knows only what the driver has seen.
  Fighter(const Situation& seen, const sim::SeenCar& car);

  const sim::SeenCar& car() const { return car_; }
  const sim::Vehicle& vehicle() const { return vehicle_; }
  double mass_kg() const { return vehicle_.chassis->mass_kg; }
  const Firepower& firepower() const { return firepower_; }
  Posture present_posture(const Situation& seen) const {
    return posture_of(seen, vehicle_, car_.motion, direction(car_.motion.pose.heading));
  }

  /// The points that it can expect to deal to `target` in this turn, with a clear line of fire.
  double fire(const Posture& own, CarId target, const Posture& theirs) const;
  /// The points a turn that its guns promise: more, the less it has to turn and to close in.
  double promise(Vec2 facing, Vec2 toward, double range_m) const;
  /// Moves on to the next turn, having fired every gun that bears on `target`, if there is one.
  void end_turn(const Posture& own, const sim::SeenCar* target);

  Hull hull;

 private:
  struct Gun {
    sim::MountedWeapon mounted;
    const content::Weapon* type = nullptr;
    double points = 0;  ///< of a hit
    double points_a_turn = 0;
    double edge_cosine = 0;  ///< of its arc
  };

  static bool can_fire(const Gun& gun, Vec2 facing, Vec2 offset);
  void add_up_guns();

  const content::Catalogue& catalogue_;
  const sim::SeenCar& car_;
  sim::Vehicle vehicle_;
  boost::container::small_vector<Gun, 3> guns_;
  Firepower firepower_;
};

}  // namespace wreckon::ai::fight
