#include "wreckon/nav/grid_search.hpp"

#include <bit>
#include <functional>
#include <utility>

#include "grid/moves.hpp"
#include "wreckon/nav/flow_field.hpp"

namespace wreckon::nav {
namespace grid {
namespace {

GridRoute route_over(std::vector<Cell> cells, Verdict verdict) {
  int diagonals = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (cells[i].x != cells[i - 1].x && cells[i].y != cells[i - 1].y) ++diagonals;
  }
  const double length =
      static_cast<double>(cells.size() - 1) + diagonals * (std::numbers::sqrt2 - 1);
  return {verdict, std::move(cells), length};
}

/// Empty unless the line is open, in which case no route is shorter.
std::vector<Cell> straight_line(const Grid& grid, Cell from, Cell to) {
  const Cell apart = to - from;
  const int steps = std::max(std::abs(apart.x), std::abs(apart.y));
  const auto share = [steps](int whole, std::int64_t step) {
    return static_cast<int>((2 * step * whole + (whole < 0 ? -steps : steps)) / (2 * steps));
  };
  std::vector<Cell> cells{from};
  for (int step = 1; step <= steps; ++step) {
    const Cell last = cells.back();
    const Cell cell = from + Cell{share(apart.x, step), share(apart.y, step)};
    if (!grid.open(cell) || !grid.open({cell.x, last.y}) || !grid.open({last.x, cell.y})) return {};
    cells.push_back(cell);
  }
  return cells;
}

/// Jumps pass over most cells, so only a flood can tell which comes closest.
GridRoute closest_approach(const Grid& grid, Cell from, Cell to) {
  const FlowField flood(grid, {&from, 1});
  Cell closest = from;
  for (Cell cell; cell.y < grid.rows(); ++cell.y) {
    for (cell.x = 0; cell.x < grid.columns(); ++cell.x) {
      if (octile_cost(to - cell) < octile_cost(to - closest) && flood.reaches(cell)) closest = cell;
    }
  }
  std::vector<Cell> cells = flood.descend(closest);
  std::ranges::reverse(cells);
  return route_over(std::move(cells), closest == to ? Verdict::found : Verdict::unreachable);
}

}  // namespace
}  // namespace grid

GridSearch::GridSearch(Grid grid)
    : grid_(std::move(grid)), runs_(grid_.indices()), nodes_(grid_.indices()) {
  measure_runs();
}

void GridSearch::measure_runs() {
  constexpr int longest_run = std::numeric_limits<std::int16_t>::max();
  const int count = static_cast<int>(grid_.indices());
  for (int move = 0; move < 8; move += 2) {
    const int ahead = grid_.offset(grid_moves[move]);
    for (int i = 0; i < count; ++i) {
      const int at = ahead > 0 ? count - 1 - i : i;
      if ((grid_.moves(at) & grid::bit_of(move)) == 0) continue;
      const int rest = runs_[at + ahead][move / 2];
      const bool turns = (grid::onward[move][grid_.moves(at + ahead)] & ~grid::bit_of(move)) != 0;
      const int run = turns || std::abs(rest) == longest_run ? 1 : rest + (rest > 0 ? 1 : -1);
      runs_[at][move / 2] = static_cast<std::int16_t>(run);
    }
  }
}

GridRoute GridSearch::find(const GridQuery& query, std::vector<Cell>* searched) {
  if (!grid_.open(query.from)) return {.verdict = Verdict::blocked_start};
  if (!grid_.open(query.to)) return {.verdict = Verdict::blocked_goal};
  if (auto line = grid::straight_line(grid_, query.from, query.to); !line.empty()) {
    return grid::route_over(std::move(line), Verdict::found);
  }

  query_ = query;
  ++search_;
  open_.clear();
  reach(grid_.index(query.from), query.from, 0, grid::no_move);
  Cell closest = query.from;
  for (int expanded = 0; !open_.empty();) {
    std::ranges::pop_heap(open_, std::greater{}, &Waiting::priority);
    const int at = open_.back().at;
    open_.pop_back();
    if (std::exchange(nodes_[at].closed, true)) continue;

    const Cell cell = grid_.cell(at);
    if (grid::octile_cost(query.to - cell) < grid::octile_cost(query.to - closest)) closest = cell;
    if (cell == query.to || expanded++ == query.budget) {
      return grid::route_over(cells_to(grid_.index(closest)),
                              cell == query.to ? Verdict::found : Verdict::partial);
    }
    if (searched != nullptr) searched->push_back(cell);
    expand(at);
  }
  return grid::closest_approach(grid_, query.from, query.to);
}

void GridSearch::expand(int at) {
  const Cell cell = grid_.cell(at);
  for (unsigned moves = grid::onward[nodes_[at].arrival][grid_.moves(at)]; moves != 0;
       moves &= moves - 1) {
    const int move = std::countr_zero(moves);
    if (grid::is_diagonal(move)) {
      jump_diagonally(at, cell, move);
    } else {
      jump_straight(at, cell, nodes_[at].cost, move);
    }
  }
}

inline void GridSearch::jump_straight(int parent, Cell from, std::uint32_t cost, int move) {
  const Cell step = grid_moves[move];
  const Cell apart = query_.to - from;
  int run = runs_[grid_.index(from)][move / 2];
  if (apart.x * step.y == apart.y * step.x) {
    const int to_goal = apart.x * step.x + apart.y * step.y;
    if (to_goal > 0 && to_goal <= std::abs(run)) run = to_goal;
  }
  if (run <= 0) return;
  reach(parent, from + Cell{step.x * run, step.y * run}, cost + run * grid::straight_cost, move);
}

void GridSearch::jump_diagonally(int parent, Cell from, int move) {
  std::uint32_t cost = nodes_[parent].cost;
  while ((grid_.moves(grid_.index(from)) & grid::bit_of(move)) != 0) {
    from = from + grid_moves[move];
    cost += grid::diagonal_cost;
    if (from == query_.to) return reach(parent, from, cost, move);
    jump_straight(parent, from, cost, grid::turned(move, -1));
    jump_straight(parent, from, cost, grid::turned(move, 1));
  }
}

void GridSearch::reach(int parent, Cell cell, std::uint32_t cost, int move) {
  const int at = grid_.index(cell);
  if (nodes_[at].search == search_ && nodes_[at].cost <= cost) return;
  nodes_[at] = {search_, cost, parent, static_cast<std::uint8_t>(move), false};
  const auto estimate =
      static_cast<std::uint64_t>(query_.weight * grid::octile_cost(query_.to - cell));
  open_.push_back({cost + estimate, at});
  std::ranges::push_heap(open_, std::greater{}, &Waiting::priority);
}

std::vector<Cell> GridSearch::cells_to(int at) const {
  std::vector<Cell> cells{grid_.cell(at)};
  for (; nodes_[at].parent != at; at = nodes_[at].parent) {
    // A jump goes diagonally and then straight, so the way back goes straight first.
    const Cell parent = grid_.cell(nodes_[at].parent);
    for (Cell cell = cells.back(); cell != parent; cells.push_back(cell)) {
      const Cell left = parent - cell;
      if (std::abs(left.x) >= std::abs(left.y)) cell.x += left.x > 0 ? 1 : -1;
      if (std::abs(left.y) >= std::abs(left.x)) cell.y += left.y > 0 ? 1 : -1;
    }
  }
  std::ranges::reverse(cells);
  return cells;
}

}  // namespace wreckon::nav
