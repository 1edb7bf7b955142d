#pragma once

#include "route/router.hpp"
#include "svg.hpp"

namespace wreckon::cli::route {

/// The routes on their map, with the searched cells and the fields of the first. There is at least
/// one query.
Svg picture_of(const content::Map& map, Router& router, std::span<const Query> queries);

}  // namespace wreckon::cli::route
