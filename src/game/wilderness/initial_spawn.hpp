#pragma once

#include "population.hpp"

// Filling the map at the start of a match.
namespace wreckon::game::wild {

/// How many cars a match has if its creator does not say.
int usual_cars(const content::Map& map, const Setup& setup);
/// Deals the world's cars into travellers and gangs, fits them out, and stands them on the roads.
Population spawn_population(const MatchContext& context);

}  // namespace wreckon::game::wild
