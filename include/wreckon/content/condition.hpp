#pragma once

#include <boost/describe/class.hpp>
#include <optional>
#include <string>
#include <vector>

namespace wreckon::content {

struct ArmourLeft {
  std::optional<double> front, left, rear, right;  ///< in points
};
BOOST_DESCRIBE_STRUCT(ArmourLeft, (), (front, left, rear, right))

struct HealthLeft {
  std::optional<double> engine, tyres, driver;  ///< from 1, whole, to 0
};
BOOST_DESCRIBE_STRUCT(HealthLeft, (), (engine, tyres, driver))

struct WeaponCondition {
  std::optional<std::string> weapon;  ///< which one is meant; if absent, the one at this position
  std::optional<int> ammo;
  std::optional<double> health;
};
BOOST_DESCRIBE_STRUCT(WeaponCondition, (), (weapon, ammo, health))

/// The damage and ammunition that a car carries between matches. What is left out is as new.
struct Condition {
  ArmourLeft armour;
  HealthLeft health;
  std::vector<WeaponCondition> weapons;
};
BOOST_DESCRIBE_STRUCT(Condition, (), (armour, health, weapons))

}  // namespace wreckon::content
