#pragma once

#include "lap_counter.hpp"

namespace wreckon::game::race {

/// The seconds that a car is charged for a drive off the road which ended at `to_laps`. It is none
/// unless the drive was shorter than its racing line, or quicker than a perfect lap of that.
double penalty_for(const MatchContext& context, const sim::Car& car, const nav::CourseRoute& route,
                   const Excursion& excursion, double to_laps);

}  // namespace wreckon::game::race
