#pragma once

#include "population.hpp"

namespace wreckon::game::wild {

/// Where `cars` like `pirate` can appear near `prey`, just out of every traveller's sight, if
/// anywhere. Sets `gang` on its way from there.
std::vector<Pose> entrance_for(const MatchContext& context, const Population& population,
                               const sim::Car& prey, const sim::Car& pirate, std::size_t cars,
                               ai::gang::Gang& gang);

}  // namespace wreckon::game::wild
