#pragma once

#include <string>

#include "wreckon/core/dice.hpp"
#include "wreckon/core/names.hpp"

namespace wreckon::test::gauntlet {

BOOST_DEFINE_ENUM_CLASS(Country, walled, open, narrow, icy, town, forest)

/// A loop of road, and what stands round it. `scale` moves the road and leaves the seed's choices.
std::string map_of(Country country, std::uint64_t seed, double scale = 1);

}  // namespace wreckon::test::gauntlet
