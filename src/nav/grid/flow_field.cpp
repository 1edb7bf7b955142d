#include "wreckon/nav/flow_field.hpp"

#include <bit>

#include "grid/moves.hpp"

namespace wreckon::nav {
namespace {
constexpr std::uint32_t unreached_cost = std::numeric_limits<std::uint32_t>::max();
}

// Dijkstra's algorithm on a bucket queue. A bucket is one straight move wide, so no cell can
// improve another in its own bucket, and no move reaches past the next two.
FlowField::FlowField(const Grid& grid, std::span<const Cell> sources)
    : columns_(grid.columns()),
      rows_(grid.rows()),
      costs_(grid.indices(), unreached_cost),
      arrivals_(grid.indices(), grid::no_move) {
  std::array<int, 8> offsets{};
  std::ranges::transform(grid_moves, offsets.begin(), [&](Cell move) { return grid.offset(move); });
  std::vector<int> current;
  std::vector<int> next;
  std::vector<int> after_next;
  for (const Cell source : sources) {
    if (!grid.open(source)) continue;
    costs_[index(source)] = 0;
    current.push_back(index(source));
  }

  // Held apart from the vectors, which a store of a byte would make the compiler read again.
  std::uint32_t* const costs = costs_.data();
  std::uint8_t* const arrivals = arrivals_.data();
  for (std::uint32_t floor = 0; !current.empty() || !next.empty(); floor += grid::straight_cost) {
    for (const int at : current) {
      const std::uint32_t here = costs[at];
      if (here < floor) continue;
      for (unsigned moves = grid::onward[arrivals[at]][grid.moves(at)]; moves != 0;
           moves &= moves - 1) {
        const int move = std::countr_zero(moves);
        const int to = at + offsets[move];
        const std::uint32_t cost =
            here + (grid::is_diagonal(move) ? grid::diagonal_cost : grid::straight_cost);
        if (cost >= costs[to]) continue;
        costs[to] = cost;
        arrivals[to] = move;
        (cost < floor + 2 * grid::straight_cost ? next : after_next).push_back(to);
      }
    }
    current.clear();
    current.swap(next);
    next.swap(after_next);
  }
}

double FlowField::distance(Cell cell) const {
  if (cell.x < 0 || cell.y < 0 || cell.x >= columns_ || cell.y >= rows_) return infinity;
  const std::uint32_t cost = costs_[index(cell)];
  return cost == unreached_cost ? infinity : cost / double{grid::straight_cost};
}

int FlowField::cells_reached() const {
  return static_cast<int>(std::ssize(costs_) - std::ranges::count(costs_, unreached_cost));
}

std::vector<Cell> FlowField::descend(Cell from) const {
  std::vector<Cell> cells{from};
  while (arrivals_[index(from)] != grid::no_move) {
    from = from - grid_moves[arrivals_[index(from)]];
    cells.push_back(from);
  }
  return cells;
}

}  // namespace wreckon::nav
