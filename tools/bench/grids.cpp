// Grid A* and flow fields beside Boost.Graph, on every Moving AI map in a folder.
// Usage: bench_grids FOLDER [STRIDE]
// Every scenario's length is checked. Both sides are timed on every STRIDE-th (default 20).

#include <fmt/format.h>

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <fstream>
#include <set>

#include "support/cpu_time.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/nav/flow_field.hpp"
#include "wreckon/nav/grid_search.hpp"

namespace {

using namespace wreckon;
using nav::Cell;

constexpr double length_tolerance = 0.01;

struct Scenario {
  Cell from;
  Cell to;
  double length = 0;
};

std::vector<Scenario> read_scenarios(const std::filesystem::path& file) {
  std::ifstream input(file);
  std::string unused;
  std::getline(input, unused);
  std::vector<Scenario> scenarios;
  for (Scenario s; input >> unused >> unused >> unused >> unused >> s.from.x >> s.from.y >>
                   s.to.x >> s.to.y >> s.length;) {
    scenarios.push_back(s);
  }
  return scenarios;
}

template <class T>
auto by_vertex(std::vector<T>& values) {
  return boost::make_iterator_property_map(values.data(), boost::identity_property_map());
}

/// Boost at its best: a compressed graph, with its working memory made once.
class Peer {
 public:
  explicit Peer(const nav::Grid& grid)
      : grid_(grid),
        graph_(graph_of(grid)),
        distances_(grid.indices()),
        ranks_(grid.indices()),
        parents_(grid.indices()),
        colours_(grid.indices()) {}

  double search(Cell from, Cell to) {
    const auto octile = [&](Vertex vertex) {
      const Cell apart = grid_.cell(static_cast<int>(vertex)) - to;
      const auto [less, more] = std::minmax({std::abs(apart.x), std::abs(apart.y)});
      return more + less * (std::numbers::sqrt2 - 1);
    };
    try {
      boost::astar_search(graph_, grid_.index(from), octile,
                          boost::weight_map(get(&Edge::length, graph_))
                              .distance_map(by_vertex(distances_))
                              .rank_map(by_vertex(ranks_))
                              .predecessor_map(by_vertex(parents_))
                              .color_map(by_vertex(colours_))
                              .visitor(StopAt{{}, static_cast<Vertex>(grid_.index(to))}));
    } catch (const StopAt&) {
      return distance_to(to);
    }
    return infinity;
  }

  void flood(Cell source) {
    boost::dijkstra_shortest_paths(graph_, grid_.index(source),
                                   boost::weight_map(get(&Edge::length, graph_))
                                       .distance_map(by_vertex(distances_))
                                       .predecessor_map(by_vertex(parents_))
                                       .distance_inf(infinity));
  }

  double distance_to(Cell cell) const { return distances_[grid_.index(cell)]; }

 private:
  struct Edge {
    double length = 0;
  };
  using Vertex = std::uint32_t;
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge,
                                                   boost::no_property, Vertex>;
  struct StopAt : boost::default_astar_visitor {
    Vertex goal = 0;
    void examine_vertex(Vertex vertex, const Graph& /*graph*/) const {
      if (vertex == goal) throw StopAt{};
    }
  };

  static Graph graph_of(const nav::Grid& grid) {
    std::vector<std::pair<Vertex, Vertex>> ends;
    std::vector<Edge> edges;
    for (int at = 0; at < static_cast<int>(grid.indices()); ++at) {
      const Cell from = grid.cell(at);
      for (const Cell move : nav::grid_moves) {
        const Cell to = from + move;
        if (grid.open(from) && grid.open(to) && grid.open({from.x, to.y}) &&
            grid.open({to.x, from.y})) {
          ends.emplace_back(at, grid.index(to));
          edges.push_back({std::hypot(move.x, move.y)});
        }
      }
    }
    return {boost::edges_are_sorted, ends.begin(), ends.end(), edges.begin(),
            static_cast<Vertex>(grid.indices())};
  }

  const nav::Grid& grid_;
  Graph graph_;
  std::vector<double> distances_;
  std::vector<double> ranks_;
  std::vector<Vertex> parents_;
  std::vector<boost::default_color_type> colours_;
};

struct Race {
  double ours_us = 0;
  double boost_us = 0;
  int runs = 0;
  int wrong = 0;

  void print(std::string_view what) const {
    fmt::print("  {}: {:.1f} us, Boost {:.1f} us, {:.1f}x; {} wrong\n", what, ours_us / runs,
               boost_us / runs, boost_us / ours_us, wrong);
  }
};

Race race_searches(nav::GridSearch& search, Peer& peer, std::span<const Scenario> scenarios,
                   std::size_t stride) {
  Race race;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const Scenario& s = scenarios[i];
    double length = 0;
    const double ours_us = test::cpu_us([&] { length = search.find({s.from, s.to}).length; });
    race.wrong += std::abs(length - s.length) > length_tolerance;
    if (i % stride != 0) continue;
    race.ours_us += ours_us;
    race.boost_us += test::cpu_us([&] { length = peer.search(s.from, s.to); });
    race.wrong += std::abs(length - s.length) > length_tolerance;
    ++race.runs;
  }
  return race;
}

Race race_floods(const nav::Grid& grid, Peer& peer, std::span<const Scenario> scenarios) {
  constexpr int floods = 10;
  Race race{.runs = floods};
  for (int i = 0; i < floods; ++i) {
    const Cell source = scenarios[i * scenarios.size() / floods].to;
    std::optional<nav::FlowField> field;
    race.ours_us += test::cpu_us([&] { field.emplace(grid, std::span(&source, 1)); });
    race.boost_us += test::cpu_us([&] { peer.flood(source); });
    for (int at = 0; at < grid.columns() * grid.rows(); ++at) {
      const Cell cell{at % grid.columns(), at / grid.columns()};
      race.wrong += std::abs(field->distance(cell) - peer.distance_to(cell)) > length_tolerance;
    }
  }
  return race;
}

int run(const char* folder, std::size_t stride) {
  int wrong = 0;
  for (const auto& entry : std::set(std::filesystem::directory_iterator(folder), {})) {
    if (entry.path().extension() != ".map") continue;
    const auto map = content::load_map(entry.path());
    const auto scenarios = read_scenarios(entry.path().string() + ".scen");
    std::optional<nav::GridSearch> search;
    const double setup_us = test::cpu_us([&] {
      search.emplace(nav::Grid(map->cells->columns, map->cells->rows, map->cells->blocked));
    });
    Peer peer(search->grid());
    fmt::print("{}: {} scenarios, indexed in {:.1f} ms\n", map->name, scenarios.size(),
               setup_us / 1000);
    const Race searches = race_searches(*search, peer, scenarios, stride);
    searches.print("A*");
    const Race floods = race_floods(search->grid(), peer, scenarios);
    floods.print("flow field");
    wrong += searches.wrong + floods.wrong;
  }
  return wrong == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: bench_grids FOLDER [STRIDE]");
  return run(argv[1], argc > 2 ? std::max(1, std::stoi(argv[2])) : 20);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
