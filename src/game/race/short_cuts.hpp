#pragma once

#include "lap_counter.hpp"

namespace wreckon::game::race {

/// Whether `point` is on any road that is not closed, whether or not the course takes it.
bool is_on_an_open_road(const nav::Atlas& atlas, Vec2 point);

/// Whether the car, at `point`, is where its racing lines may go.
bool is_on_its_line(const Table& table, const sim::Car& car, const ai::Competitor& competitor,
                    Vec2 point);

/// The seconds that a car is charged for a drive off the road which ended at `to_laps`. It is none
/// unless the drive was shorter than its racing line, or quicker than a perfect lap of that.
double penalty_for(const Table& table, const sim::Car& car, const nav::CourseRoute& route,
                   const Excursion& excursion, double to_laps);

}  // namespace wreckon::game::race
