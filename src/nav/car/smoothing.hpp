#pragma once

#include "car/curves.hpp"
#include "car/search_area.hpp"

namespace wreckon::nav::car {

/// A route between the same poses that costs no more, counting what it pays for passing close to
/// walls. Every change is a Reeds-Shepp curve that has been checked, so it stays drivable and
/// clear.
Route smoothed(const SearchArea& area, const CarQuery& query, const Route& route, Gears gears);

}  // namespace wreckon::nav::car
