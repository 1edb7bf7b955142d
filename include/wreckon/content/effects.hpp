#pragma once

#include <string_view>
#include <vector>

#include "wreckon/core/names.hpp"

namespace wreckon::content {

/// What a weapon or an object does. Files give a list of effects, and each sets members here.
struct Effects {
  // To the car that is hit, or that touches the object.
  double damage = 0;    ///< points, to the side that is struck
  double puncture = 0;  ///< points, past the armour, to the tyres
  double blast = 0;     ///< points, as damage; other cars take less, and none at the radius
  double blast_radius_m = 0;
  double burn = 0;  ///< points in each of the next `burn_turns`
  int burn_turns = 0;
  double repair = 0;  ///< a share of a whole car
  double rearm = 0;   ///< a share of full ammunition

  // Within the object's circle, for as long as it lasts.
  double grip = 1;          ///< the share that is left to a car whose centre is there
  double speed = 1;         ///< the same for top speed
  double visibility_m = 0;  ///< how far one sees through its smoke; 0 for no smoke

  bool harms() const { return damage > 0 || puncture > 0 || blast > 0 || burn > 0; }
  bool helps() const { return repair > 0 || rearm > 0; }
  bool changes_traction() const { return grip != 1 || speed != 1; }
  bool obscures() const { return visibility_m > 0; }
  bool covers_an_area() const { return changes_traction() || obscures(); }
  /// What a hit does at once.
  double points() const { return damage + puncture + blast; }

  bool operator==(const Effects&) const = default;
};
BOOST_DESCRIBE_STRUCT(Effects, (),
                      (damage, puncture, blast, blast_radius_m, burn, burn_turns, repair, rearm,
                       grip, speed, visibility_m))

class JsonField;
struct Json;

/// `[{"effect": "damage", "points": 9}]`, which may be absent.
Effects read_effects(const JsonField& list);
/// The list that reads back as `effects`.
Json effects_json(const Effects& effects);
/// The `effect` of each item in that list. They are literals.
std::vector<std::string_view> effect_names(const Effects& effects);

}  // namespace wreckon::content
