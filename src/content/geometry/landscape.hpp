#pragma once

#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/map.hpp"

namespace wreckon::content {

/// Derives the map's extent, road walls, cell obstacles and terrain from what its file gave.
/// `parts` brings the ground, bounds and repeat. A map past the limits gets a complaint at
/// `root`, and no extent.
void build_landscape(Map& map, Terrain::Parts parts, const JsonField& root);

}  // namespace wreckon::content
