#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/loadout.hpp"
#include "wreckon/core/geometry.hpp"

// Stations, and the parts of a map that only the wilderness mode uses.
namespace wreckon::content {

BOOST_DEFINE_ENUM_CLASS(Service, repair, ammunition, trade)

/// A place that advertises what it offers and how to use it.
struct Station {
  std::string name;
  Vec2 stop;  ///< where to stand
  double radius_m = 12;
  int turns = 3;                      ///< how long to stand there
  EnumArray<Service, double> offers;  ///< 0 for none; for repair and ammunition, 1 is in full
  std::string meta;
};

BOOST_DEFINE_ENUM_CLASS(Role, pirate, trader)
BOOST_DEFINE_ENUM_CLASS(Formation, column, wedge, line)

/// A group that is on the map from the start. A traders' gang is a convoy.
struct Gang {
  Role role = Role::pirate;
  Formation formation = Formation::column;
  int cars = 3;
  int escorts = 0;  ///< further cars that guard a convoy
  Entry entry;
  Entry escort_entry;
  std::optional<Vec2> start;  ///< anywhere on a road if absent
};

struct Waves {
  int count = 3;         ///< how many a player must outlast
  int first_size = 2;    ///< cars
  int growth = 1;        ///< more cars in each gang than in the one before
  int every_turns = 15;  ///< between the gangs of one wave
  double peak = 1;       ///< a wave stops growing at this many times the players' strength
  int rest_turns = 20;   ///< before each wave
  Entry entry;
};

struct Destination {
  Vec2 position;  ///< in world coordinates: it does not repeat
  double radius_m = 25;
};

struct Wilderness {
  double sight_m = 200;
  std::vector<Gang> gangs;  ///< the usual four, if the file has no such key
  std::optional<Waves> waves;
  std::optional<Destination> destination;
};

}  // namespace wreckon::content
