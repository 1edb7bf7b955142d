#pragma once

#include "course/route_path.hpp"
#include "wreckon/nav/racing_line.hpp"

namespace wreckon::nav::racing {

/// Only the fastest of a route's lines, for timing it. Nothing is kept.
RacingLine fastest_line(const content::Map& map, const course::RoutePath& route,
                        const content::Chassis& chassis, const content::Tyres& tyres);

}  // namespace wreckon::nav::racing
