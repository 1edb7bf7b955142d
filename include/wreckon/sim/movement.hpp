#pragma once

#include <span>
#include <vector>

#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/setting.hpp"

namespace wreckon::sim {

/// No car gets further in a turn: Box2D allows 2 m a step.
inline constexpr double turn_reach_m = 2.0 * steps_per_turn;

/// Two bodies meeting. A scrape or a shove that goes on counts once a turn, at its hardest.
struct Impact {
  double t = 0;
  CarId car = 0;
  std::optional<CarId> other;  ///< absent for a wall
  Vec2 at;
  double closing_speed = 0;  ///< along the contact's normal
  Side side = Side::front;
  Side other_side = Side::front;
};

struct Movement {
  std::vector<Track> tracks;    ///< of the cars that moved, in order of id
  std::vector<Impact> impacts;  ///< in order of time
};

/// Moves every car through one second. `moves` has one for each of `world.cars`; a car that cannot
/// be driven brakes, whatever its move.
Movement move_cars(const Setting& setting, World& world, std::span<const Move> moves);

}  // namespace wreckon::sim
