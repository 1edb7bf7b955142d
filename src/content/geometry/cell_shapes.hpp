#pragma once

#include <vector>

#include "wreckon/content/map.hpp"

namespace wreckon::content {

Aabb area_of(const Cells& cells);
/// Whether the cell is on the grid and not blocked.
bool is_free(const Cells& cells, int column, int row);

/// Rectangles that together cover the blocked cells, each once.
std::vector<Aabb> blocked_rectangles(const Cells& cells);
/// Adds the straight runs of wall between free cells and the rest, so none lies buried or has a
/// seam.
void add_cell_walls(const Cells& cells, std::vector<Wall>& walls);

}  // namespace wreckon::content
