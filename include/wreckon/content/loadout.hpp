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

/// Where a weapon sits. The first four are the sides, in the same order. The roof faces forward.
BOOST_DEFINE_ENUM_CLASS(Mount, front, left, rear, right, roof)

constexpr Mount mount_on(Side side) { return static_cast<Mount>(side); }

struct Mounting {
  std::string weapon;
  Mount mount = Mount::front;
  bool operator==(const Mounting&) const = default;
};
BOOST_DESCRIBE_STRUCT(Mounting, (), (weapon, mount))

/// A car as someone asks for it, by the catalogue's names. What is left out is stock.
struct Loadout {
  std::optional<std::string> chassis;
  std::optional<std::string> tyres;
  std::optional<std::vector<Mounting>> weapons;
  bool operator==(const Loadout&) const = default;
};
BOOST_DESCRIBE_STRUCT(Loadout, (), (chassis, tyres, weapons))

BOOST_DEFINE_ENUM_CLASS(LoadoutPart, chassis, tyres, weapons)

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
