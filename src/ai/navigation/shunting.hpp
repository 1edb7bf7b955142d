#pragma once

#include "wreckon/ai/situation.hpp"

// Turning round where the walls are hardly farther apart than the car is long.
namespace wreckon::ai::navigation {

/// It has a wall just ahead and another just behind, and needs time and room to turn.
bool is_across_its_lane(const Situation& seen, const sim::SeenCar& car);

/// The short run at full lock, ahead or back, that turns the car most toward `heading`. It may end
/// against a wall, which is far quicker than stopping short of it. No move if none turns the car.
std::optional<sim::Move> shunt(const Situation& seen, double heading);

}  // namespace wreckon::ai::navigation
