#pragma once

#include "wreckon/ai/navigator.hpp"
#include "wreckon/content/zone.hpp"

// What a mode can ask of a driver. How to get there, and whom to shoot, is left to the driver.
namespace wreckon::ai {

BOOST_DEFINE_ENUM_CLASS(GoalKind, go_to, hold, attack, escort, flee)

/// It lasts one turn. Its place is given even where the driver cannot see it.
struct Goal {
  GoalKind kind = GoalKind::go_to;
  Vec2 position;
  double radius_m = 0;                  ///< how near is there
  std::optional<CarId> car;             ///< if the place is a car's
  const content::Zone* zone = nullptr;  ///< if it is a zone's
};

sim::Move pursue(const Situation& seen, const Goal& goal, Navigator& navigator);

}  // namespace wreckon::ai
