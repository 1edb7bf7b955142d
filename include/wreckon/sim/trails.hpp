#pragma once

#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/setting.hpp"

namespace wreckon::sim {

/// Where a car lays its trail: the middle of its rear bumper.
constexpr Vec2 tail_of(const Box& body) { return body.centre - body.facing * body.half_length; }

/// Lengthens each active car's trail along its track. A car that touches anything is wrecked at
/// that moment, and its track and its trail end there.
void lay_trails(const Setting& setting, World& world, Outcome& outcome);

}  // namespace wreckon::sim
