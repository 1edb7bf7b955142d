#pragma once

#include <optional>
#include <span>

#include "table.hpp"

// Finding room for cars.
namespace wreckon::game {

/// The pose nearest to `wanted` at which `car` is clear of the terrain and of the other cars that
/// are not dormant, and not cut off from the map's roads by a wall. Absent if there is none nearby.
std::optional<Pose> free_pose_near(const Table& table, const sim::Car& car, const Pose& wanted);

/// Stands each car at the pose of the same index, or as near to it as is free.
/// Throws a Refusal ("bad_setup") if there is no room.
void place_cars(const Table& table, std::span<const Pose> wanted);

}  // namespace wreckon::game
