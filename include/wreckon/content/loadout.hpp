#pragma once

#include <boost/describe/class.hpp>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/condition.hpp"
#include "wreckon/core/names.hpp"

namespace wreckon::content {

/// Anticlockwise, so a side faces its value in quarter turns from the car's heading.
BOOST_DEFINE_ENUM_CLASS(Side, front, left, rear, right)

struct Mounting {
  std::string weapon;
  Side mount = Side::front;
};
BOOST_DESCRIBE_STRUCT(Mounting, (), (weapon, mount))

/// A car as someone asks for it, by the catalogue's names. What is left out is stock.
struct Loadout {
  std::optional<std::string> chassis;
  std::optional<std::string> tyres;
  std::optional<std::vector<Mounting>> weapons;
};
BOOST_DESCRIBE_STRUCT(Loadout, (), (chassis, tyres, weapons))

/// What a map or a `create` request says about one car.
struct Entry {
  Loadout loadout;
  std::optional<std::string> driver;
  std::optional<std::string> team;
  // A map has neither of these.
  std::optional<std::string> player;  ///< the only one who may take its seat
  std::optional<Condition> condition;
};
BOOST_DESCRIBE_STRUCT(Entry, (), (loadout, driver, team, player, condition))

}  // namespace wreckon::content
