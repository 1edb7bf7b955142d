#include "geometry/cell_shapes.hpp"

#include "geometry/outlines.hpp"

namespace wreckon::content {
namespace {

Vec2 top_left_of(const Cells& cells, int column, int row) {
  return {column * cells.size_m, (cells.rows - row) * cells.size_m};
}

/// Calls `found(first, end)` for each longest run of positions with one non-zero `kind_at`.
template <class KindAt, class Found>
void for_each_run(int count, KindAt kind_at, Found found) {
  for (int first = 0, end = 0; first < count; first = end) {
    const int kind = kind_at(first);
    for (end = first + 1; end < count && kind_at(end) == kind;) ++end;
    if (kind != 0) found(first, end);
  }
}

}  // namespace

Aabb area_of(const Cells& cells) { return {{}, top_left_of(cells, cells.columns, 0)}; }

bool is_free(const Cells& cells, int column, int row) {
  return column >= 0 && column < cells.columns && row >= 0 && row < cells.rows &&
         cells.blocked[row * cells.columns + column] == 0;
}

std::vector<Aabb> blocked_rectangles(const Cells& cells) {
  std::vector<Aabb> rectangles;
  // The latest rectangle that starts in each column. A run just like it, just below, extends it.
  std::vector<std::optional<std::size_t>> latest(cells.columns);
  for (int row = 0; row < cells.rows; ++row) {
    const auto blocked = [&](int column) { return is_free(cells, column, row) ? 0 : 1; };
    for_each_run(cells.columns, blocked, [&](int first, int end) {
      const Aabb run{top_left_of(cells, first, row + 1), top_left_of(cells, end, row)};
      Aabb* above = latest[first] ? &rectangles[*latest[first]] : nullptr;
      if (above != nullptr && above->low.y == run.high.y && above->high.x == run.high.x) {
        above->low = run.low;
      } else {
        latest[first] = rectangles.size();
        rectangles.push_back(run);
      }
    });
  }
  return rectangles;
}

void add_cell_walls(const Cells& cells, std::vector<Wall>& walls) {
  const auto openness = [&](int column, int row) { return is_free(cells, column, row) ? 1 : 0; };
  const auto add = [&](Vec2 a, Vec2 b) { add_walls(std::array{a, b}, false, walls); };
  for (int row = 0; row <= cells.rows; ++row) {
    for_each_run(
        cells.columns,
        [&](int column) { return openness(column, row) - openness(column, row - 1); },
        [&](int first, int end) {
          add(top_left_of(cells, first, row), top_left_of(cells, end, row));
        });
  }
  for (int column = 0; column <= cells.columns; ++column) {
    for_each_run(
        cells.rows, [&](int row) { return openness(column, row) - openness(column - 1, row); },
        [&](int first, int end) {
          add(top_left_of(cells, column, first), top_left_of(cells, column, end));
        });
  }
}

}  // namespace wreckon::content
