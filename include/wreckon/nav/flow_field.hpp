#pragma once

#include "wreckon/nav/grid.hpp"

namespace wreckon::nav {

/// The shortest way from every cell of a grid to the nearest of some sources.
class FlowField {
 public:
  /// Blocked sources are left out. The grid is not kept.
  FlowField(const Grid& grid, std::span<const Cell> sources);

  /// In cells; infinite where no source can be reached, and outside the grid.
  double distance(Cell cell) const;
  bool reaches(Cell cell) const { return distance(cell) < infinity; }
  int cells_reached() const;
  /// The cells from one that it reaches to a source, both included.
  std::vector<Cell> descend(Cell from) const;

 private:
  int index(Cell cell) const { return (cell.y + 1) * (columns_ + 2) + cell.x + 1; }

  int columns_;
  int rows_;
  std::vector<std::uint32_t> costs_;
  std::vector<std::uint8_t> arrivals_;  ///< the move by which the flood came to each cell
};

/// A flow field on the ground.
struct Flow {
  Frame frame;
  FlowField field;
};

}  // namespace wreckon::nav
