#pragma once

#include "wreckon/ai/racer.hpp"

// Which branches a racing driver takes.
namespace wreckon::ai::racing {

/// Brings the driver's route, and any pit stop on it, up to date.
void choose_route(const Situation& seen, std::span<Competitor> field);

/// How far along its route the car is from a place on it.
double metres_to(const Situation& seen, const Competitor& own, const nav::CoursePlace& place);

/// How far ahead the map blocks the car's route, if it does before the finish.
std::optional<double> metres_to_a_blockage(const Situation& seen, const Competitor& own);

/// For a car whose route is blocked: the start of the nearest branch behind it that is not.
std::optional<nav::CoursePlace> way_round_behind(const Situation& seen, const Competitor& own);

}  // namespace wreckon::ai::racing
