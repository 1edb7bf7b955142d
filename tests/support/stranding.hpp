#pragma once

#include <optional>
#include <string>

#include "wreckon/core/dice.hpp"
#include "wreckon/game/match.hpp"

// Cars stranded among clutter, in real races.
namespace wreckon::test {

BOOST_DEFINE_ENUM_CLASS(Plight, anywhere, nose_to_wall, dead_end, wrong_way)

/// A circuit with no walls, among buildings, fences, posts and dead ends.
struct Clutter {
  explicit Clutter(std::uint64_t seed);

  nav::AtlasPtr atlas;
  std::vector<Pose> dead_ends;  ///< the middle of each closed end, facing into it
};

/// A race whose first car stands in `plight`, somewhere from which a car's width leads to the road.
/// The other cars are wrecks scattered about it. The seed also picks the chassis and the driver.
game::Match stranded(const Clutter& clutter, Plight plight, std::uint64_t seed);

/// The first car is on the road, within 30 degrees of its direction, and doing at least 3 m/s.
bool is_back_on_the_path(const game::Match& match);

}  // namespace wreckon::test
