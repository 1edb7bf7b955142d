#pragma once

#include "population.hpp"

namespace wreckon::game::wild {

/// Serves each car that has now stood at a station for as long as it asks, and lets the AI's cars
/// near one pass through each other.
void run_stations(const MatchContext& context, Population& population, sim::Outcome& outcome);

}  // namespace wreckon::game::wild
