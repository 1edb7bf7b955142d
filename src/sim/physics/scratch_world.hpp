#pragma once

#include <span>
#include <vector>

#include "mover.hpp"
#include "wreckon/sim/movement.hpp"

namespace wreckon::sim::physics {

/// Steps `group` through one slice in a Box2D world that holds only them and these faces of walls,
/// and rewrites their paths. Gives each contact that closed, timed from the start of the slice.
std::vector<Impact> resolve_contacts(std::span<Mover* const> group,
                                     std::span<const content::Wall> faces);

}  // namespace wreckon::sim::physics
