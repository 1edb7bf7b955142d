#pragma once

#include <cstdint>
#include <span>

#include "wreckon/sim/orders.hpp"
#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/setting.hpp"

namespace wreckon::sim {

/// Shooting, movement and damage. `orders` has one for each of `world.cars`; a shot that cannot be
/// taken is ignored. The result depends on nothing but the arguments.
Outcome play_turn(const Setting& setting, World& world, std::span<const Orders> orders,
                  std::uint64_t seed, int turn);

}  // namespace wreckon::sim
