#pragma once

#include <limits>

#include "wreckon/nav/grid.hpp"
#include "wreckon/nav/verdict.hpp"

namespace wreckon::nav {

struct GridQuery {
  Cell from;
  Cell to;
  double weight = 1;  ///< above 1 the search is quicker, and the route at most this much longer
  int budget = std::numeric_limits<int>::max();  ///< cells to expand
};

struct GridRoute {
  Verdict verdict = Verdict::found;
  std::vector<Cell> cells;  ///< each next to the one before
  double length = 0;        ///< in cells
};

/// A* with the octile heuristic, which jumps over the cells where no shortest route need turn. It
/// keeps its working memory between queries, so each thread needs its own.
class GridSearch {
 public:
  explicit GridSearch(Grid grid);

  const Grid& grid() const { return grid_; }
  /// `searched`, if given, gets the cells that were expanded.
  GridRoute find(const GridQuery& query, std::vector<Cell>* searched = nullptr);

 private:
  struct Node {
    std::uint32_t search = 0;  ///< the rest is stale unless this is the current one
    std::uint32_t cost = 0;
    int parent = 0;
    std::uint8_t arrival = 0;
    bool closed = false;
  };
  struct Waiting {
    std::uint64_t priority = 0;
    int at = 0;
  };

  void measure_runs();
  void expand(int at);
  void jump_straight(int parent, Cell from, std::uint32_t cost, int move);
  void jump_diagonally(int parent, Cell from, int move);
  void reach(int parent, Cell cell, std::uint32_t cost, int move);
  std::vector<Cell> cells_to(int at) const;

  Grid grid_;
  /// For each straight move: the steps to the next cell where a route may turn, or else, negated,
  /// the steps that there is room for.
  std::vector<std::array<std::int16_t, 4>> runs_;
  std::vector<Node> nodes_;
  std::vector<Waiting> open_;
  std::uint32_t search_ = 0;
  GridQuery query_;
};

}  // namespace wreckon::nav
