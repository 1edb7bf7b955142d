#pragma once

#include <optional>
#include <span>

#include "match_context.hpp"

// Finding room for cars.
namespace wreckon::game {

/// A car that is standing somewhere may be leaning a little way into a wall. One that is to be put
/// there needs a gap.
enum class WallGap { may_lean, needed };

/// Whether `car` could stand at `pose`, other cars aside: it is clear of the terrain, and not shut
/// out of the map's roads by their walls.
bool has_ground(const MatchContext& context, const sim::Car& car, const Pose& pose,
                WallGap gap = WallGap::may_lean);

/// The pose nearest to `wanted` at which `car` has ground, and is clear of the other cars that are
/// not dormant, and of their straight course for `clear_s`. By default that gives their drivers
/// time to stop. Absent if there is none nearby, nor on any road.
std::optional<Pose> free_pose_near(const MatchContext& context, const sim::Car& car,
                                   const Pose& wanted, double clear_s = 3);

/// Stands each car at the pose of the same index, or as near to it as is free.
/// Throws a Refusal ("bad_setup") if there is no room.
void place_cars(const MatchContext& context, std::span<const Pose> wanted);

}  // namespace wreckon::game
