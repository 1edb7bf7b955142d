#pragma once

#include "wreckon/ai/navigator.hpp"
#include "wreckon/game/match.hpp"

// A player's via points: setting them, and saying when the route needs the player again.
namespace wreckon::game {

/// What goes with the points, which the car's navigator holds.
struct RouteStatus {
  std::vector<Wait> wait;
  bool ended = false;     ///< the player has been told that the car is at its end
  bool attacked = false;  ///< in the last turn

  bool waits_for(Wait cause) const { return std::ranges::count(wait, cause) > 0; }
  bool needs_its_player() const {
    return waits_for(Wait::always) || (attacked && waits_for(Wait::attack));
  }
};
BOOST_DESCRIBE_STRUCT(RouteStatus, (), (wait, ended, attacked))

void take_route(const PlayerOrders& orders, ai::Navigator& navigator, RouteStatus& route);

/// After a turn in which the car was on a route, and gave up `dropped` of its points.
void review_route(const sim::World& world, const sim::Car& car, int dropped,
                  ai::Navigator& navigator, RouteStatus& route, sim::Outcome& outcome);

}  // namespace wreckon::game
