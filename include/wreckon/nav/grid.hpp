#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wreckon/core/geometry.hpp"

namespace wreckon::nav {

struct Cell {
  int x = 0;
  int y = 0;
  bool operator==(const Cell&) const = default;
};

constexpr Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
constexpr Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y}; }

/// The eight moves, anticlockwise from +x, so that the odd ones are diagonal.
inline constexpr std::array<Cell, 8> grid_moves{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// Open and blocked cells. A diagonal move needs both cells beside it open.
class Grid {
 public:
  /// `blocked` goes row by row. All outside is blocked.
  Grid(int columns, int rows, std::span<const std::uint8_t> blocked);

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  bool holds(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < columns_ && cell.y < rows_;
  }
  bool open(Cell cell) const { return holds(cell) && open_[index(cell)] != 0; }

  // Searches go by index, where a blocked border saves them from checking the edges.
  std::size_t indices() const { return open_.size(); }
  int index(Cell cell) const { return offset(cell + Cell{1, 1}); }
  int offset(Cell step) const { return step.y * (columns_ + 2) + step.x; }
  Cell cell(int at) const { return {at % (columns_ + 2) - 1, at / (columns_ + 2) - 1}; }
  /// A bit for each of `grid_moves` that can be made from here.
  std::uint8_t moves(int at) const { return moves_[at]; }

 private:
  int columns_;
  int rows_;
  std::vector<std::uint8_t> open_;
  std::vector<std::uint8_t> moves_;
};

/// Where a grid lies on the ground.
struct Frame {
  Vec2 origin;  ///< the low corner of cell (0, 0)
  double cell_m = 1;
  int columns = 0;
  int rows = 0;

  Aabb area() const { return {origin, origin + Vec2{columns * cell_m, rows * cell_m}}; }
  Vec2 centre_of(Cell cell) const { return origin + Vec2{cell.x + 0.5, cell.y + 0.5} * cell_m; }
  /// The nearest cell, for a point outside.
  Cell cell_at(Vec2 point) const {
    const Vec2 place = (point - origin) / cell_m;
    return {static_cast<int>(std::clamp(place.x, 0.0, columns - 1.0)),
            static_cast<int>(std::clamp(place.y, 0.0, rows - 1.0))};
  }
  std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
  std::size_t index(Cell cell) const { return cell.y * columns + cell.x; }
};

}  // namespace wreckon::nav
