#pragma once

#include "look_ahead/reference_line.hpp"
#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai::steering {

/// Works out how fast this driver can take `course`.
ReferenceLine line_along(const Situation& seen, Course course);

/// The quickest of the simple ways to `point`: an arc, and then a straight.
std::vector<CoursePoint> course_toward(const Situation& seen, Vec2 point, double speed);

}  // namespace wreckon::ai::steering
