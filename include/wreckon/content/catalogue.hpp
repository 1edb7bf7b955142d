#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "wreckon/content/effects.hpp"
#include "wreckon/content/formulas.hpp"
#include "wreckon/content/loadout.hpp"
#include "wreckon/content/surface.hpp"
#include "wreckon/core/geometry.hpp"

namespace wreckon::content {

/// A position in one of the catalogue's lists. A match keeps its catalogue, so these stay good.
using Index = std::uint16_t;

inline constexpr int most_weapons = 16;  ///< on one car
inline constexpr double most_price = 1e9;

struct Chassis {
  std::string name;
  double price = 0;
  double length_m = 0;
  double width_m = 0;
  double mass_kg = 0;
  double wheelbase_m = 0;    ///< the axles lie evenly about the centre
  double turn_radius_m = 0;  ///< of the rear axle, at full lock
  double grip = 0;           ///< m/s² in all directions together, before the tyres' share
  double drive = 0;          ///< m/s² at full throttle, net of drag
  double brake = 0;          ///< m/s², as far as grip allows
  double top_speed = 0;
  double reverse_speed = 0;
  double drag = 0;             ///< m/s² lost when coasting at top speed
  double rear_grip = 1;        ///< the rear axle's grip over the front's; below 1 the car is loose
  double weight_transfer = 0;  ///< share of the weight that full braking moves to the front axle
  EnumArray<Side, double> armour;
  double payload_kg = 0;         ///< the most that its weapons may weigh
  EnumArray<Mount, int> mounts;  ///< how many weapons a player may put in each place
  std::string stock_tyres;
  std::vector<Mounting> stock_weapons;
};

/// Shares of the chassis's own grip and top speed.
struct Traction {
  double grip = 1;
  double speed = 1;
};

struct Tyres {
  std::string name;
  EnumArray<Surface, Traction> on;
  double price = 0;
};

/// The directions in which an aimed weapon can fire, centred on its mount.
class Arc {
 public:
  explicit Arc(double width_deg = 90);

  double width_deg() const { return width_deg_; }
  /// `local` has x along the mount.
  bool covers(Vec2 local) const {
    return width_deg_ >= 360 || local.x * edge_.y >= std::abs(local.y) * edge_.x;
  }

 private:
  double width_deg_;
  Vec2 edge_;
};

BOOST_DEFINE_ENUM_CLASS(Delivery, aimed, dropped)

struct Weapon {
  std::string name;
  Delivery delivery = Delivery::aimed;
  Effects effects;
  std::vector<Mount> mounts;  ///< where it may sit
  double price = 0;
  double mass_kg = 0;
  int ammo = 0;
  int reload_turns = 0;  ///< turns to wait after firing

  // If it is aimed.
  double range_m = 0;
  double accuracy = 0;  ///< the chance to hit when nothing is against it
  Arc arc;

  // Of the object that it leaves: if it is dropped, or hits with effects that cover an area.
  double radius_m = 0;
  int lasts_turns = 0;
  bool slides = false;      ///< it starts with the velocity of the car's tail
  bool single_use = false;  ///< it is gone at the first touch

  bool is_aimed() const { return delivery == Delivery::aimed; }
};

/// A file's short way to give a simple weapon, and a client's rough guide to any.
BOOST_DEFINE_ENUM_CLASS(WeaponKind, gun, mine, spikes, oil)

/// For an object on the ground, so never `gun`.
WeaponKind nearest_kind(const Effects& effects);

/// How a driver fights: by scoring a few moves, or by looking ahead with the vehicle model.
BOOST_DEFINE_ENUM_CLASS(Tactics, simple, planning)

/// What a planning driver cares for in a fight. Each is 1 for the usual, and 0 for not at all.
struct FightWeights {
  double caution = 1;    ///< harm to its own car
  double ramming = 1;    ///< harm that its bumper does
  double closeness = 1;  ///< being near its target
  double wariness = 1;   ///< enemies other than its target
  double focus = 1;      ///< attacking the car that its team-mates attack
  double cover = 1;      ///< staying by its team-mates, and attacking those who attack them
  double whim = 1;       ///< varying its choice among moves that are about as good
};
BOOST_DESCRIBE_STRUCT(FightWeights, (), (caution, ramming, closeness, wariness, focus, cover, whim))

inline constexpr double most_fight_weight = 10;

/// Skill, aggression and gunnery run from 0 to 1.
struct Driver {
  std::string name;
  double skill = 0;
  double aggression = 0;
  double gunnery = 0;
  Tactics tactics = Tactics::simple;
  bool two_second_check = true;  ///< off, it drives blind: for measuring what the check is worth
  FightWeights weights;
};

struct Catalogue {
  std::string source;   ///< JSON that reads back as this catalogue
  std::string version;  ///< the digest of `source`
  std::vector<Chassis> chassis;
  std::vector<Tyres> tyres;
  std::vector<Weapon> weapons;
  std::vector<Driver> drivers;
  Formulas formulas;
  double budget = 0;  ///< for a match that names none: the price of the dearest stock car
  Index default_chassis = 0;
  Index default_driver = 0;

  // Each throws a Refusal ("bad_loadout") that lists the names on offer.
  Index chassis_named(std::string_view name) const;
  Index tyres_named(std::string_view name) const;
  Index weapon_named(std::string_view name) const;
  Index driver_named(std::string_view name) const;
};

/// What clients are told: the file, with the defaults that they need filled in.
Json description_of(const Catalogue& catalogue);

}  // namespace wreckon::content
