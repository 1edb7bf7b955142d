#include "wreckon/nav/grid_search.hpp"

#include "support/catch.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/nav/flow_field.hpp"

namespace wreckon::nav::grid_tests {
namespace {

Grid grid_drawn_as(const std::vector<std::string>& rows) {
  std::vector<std::uint8_t> blocked;
  for (const std::string& row : rows) {
    for (const char cell : row) blocked.push_back(cell == '#');
  }
  return {static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), blocked};
}

bool can_step(const Grid& grid, Cell from, Cell to) {
  return std::max(std::abs(from.x - to.x), std::abs(from.y - to.y)) == 1 && grid.open(from) &&
         grid.open(to) && grid.open({from.x, to.y}) && grid.open({to.x, from.y});
}

bool is_walkable(const Grid& grid, std::span<const Cell> cells) {
  const auto breaks = [&](Cell from, Cell to) { return !can_step(grid, from, to); };
  return std::ranges::adjacent_find(cells, breaks) == cells.end();
}

/// Bellman-Ford, by the grid's own index.
std::vector<double> true_distances(const Grid& grid, std::span<const Cell> sources) {
  std::vector<double> distances(grid.indices(), infinity);
  std::vector<Cell> changed(sources.begin(), sources.end());
  for (const Cell source : sources) distances[grid.index(source)] = 0;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    const Cell from = changed[i];
    for (const Cell move : grid_moves) {
      const double through = distances[grid.index(from)] + std::hypot(move.x, move.y);
      if (through >= distances[grid.index(from + move)] - 1e-9) continue;
      if (!can_step(grid, from, from + move)) continue;
      distances[grid.index(from + move)] = through;
      changed.push_back(from + move);
    }
  }
  return distances;
}

Grid random_grid(Dice& dice) {
  const int columns = 3 + static_cast<int>(dice.below(25));
  const int rows = 3 + static_cast<int>(dice.below(25));
  const double density = dice.uniform(0, 0.4);
  std::vector<std::uint8_t> blocked(columns * rows);
  for (std::size_t i = 1; i < blocked.size(); ++i) blocked[i] = dice.chance(density);
  return {columns, rows, blocked};
}

Cell open_cell(const Grid& grid, Dice& dice) {
  for (;;) {
    const Cell cell = grid.cell(static_cast<int>(dice.below(grid.indices())));
    if (grid.open(cell)) return cell;
  }
}

}  // namespace

TEST_CASE("grid A* finds a shortest route, or one within its weight, whenever there is one") {
  Dice dice(1);
  for (int round = 0; round < 100; ++round) {
    GridSearch search(random_grid(dice));
    const Grid& grid = search.grid();
    const Cell from = open_cell(grid, dice);
    const std::vector<double> truth = true_distances(grid, {&from, 1});
    for (const double weight : {1.0, 1.0, 1.0, 1.0, 1.5, 3.0}) {
      const Cell to = open_cell(grid, dice);
      const double shortest = truth[grid.index(to)];
      const GridRoute route = search.find({from, to, weight});
      CAPTURE(round, weight);
      REQUIRE(route.verdict == (shortest < infinity ? Verdict::found : Verdict::unreachable));
      REQUIRE(is_walkable(grid, route.cells));
      REQUIRE(route.cells.front() == from);
      if (shortest == infinity) continue;
      REQUIRE(route.cells.back() == to);
      REQUIRE(route.length >= shortest - 1e-6);
      REQUIRE(route.length <= weight * shortest + 1e-6);
    }
  }
}

TEST_CASE("a flow field leads every cell to its nearest source") {
  Dice dice(2);
  for (int round = 0; round < 60; ++round) {
    const Grid grid = random_grid(dice);
    std::vector<Cell> sources(1 + round % 4);
    for (Cell& source : sources) source = open_cell(grid, dice);
    const FlowField field(grid, sources);
    const std::vector<double> truth = true_distances(grid, sources);
    int wrong = 0;
    for (int at = 0; at < std::ssize(truth); ++at) {
      wrong += std::abs(field.distance(grid.cell(at)) - truth[at]) > 1e-3;
      if (truth[at] == infinity) continue;
      const std::vector<Cell> cells = field.descend(grid.cell(at));
      wrong += !is_walkable(grid, cells) || field.distance(cells.back()) != 0;
    }
    CAPTURE(round);
    REQUIRE(wrong == 0);
  }
}

TEST_CASE("grid A* takes an open straight line without searching") {
  GridSearch search(grid_drawn_as({".......", "#......", "......."}));
  std::vector<Cell> searched;
  CHECK(search.find({{0, 0}, {6, 2}}, &searched).length == Approx(4 + 2 * std::numbers::sqrt2));
  CHECK(searched.empty());
}

TEST_CASE("grid A* says why it has no route, and gets as near as it can") {
  GridSearch search(grid_drawn_as({".#...#.",  //
                                   ".#.#.#.",  //
                                   "...#.#."}));
  CHECK(search.find({{1, 0}, {0, 0}}).verdict == Verdict::blocked_start);
  CHECK(search.find({{0, 0}, {7, 0}}).verdict == Verdict::blocked_goal);
  CHECK(search.find({{0, 0}, {6, 1}}).cells.back() == Cell{4, 1});

  const GridRoute hasty = search.find({.from = {0, 0}, .to = {4, 2}, .budget = 2});
  CHECK(hasty.verdict == Verdict::partial);
  CHECK(hasty.cells.back() == Cell{2, 2});
  CHECK(search.find({.from = {0, 0}, .to = {4, 2}, .budget = 8}).length == 10);
}

}  // namespace wreckon::nav::grid_tests
