// An ear decomposition: each branch is the shortest run of unused roads between two nodes that the
// course already has, and its own junctions become nodes for later branches.
#include <queue>

#include "layout.hpp"

namespace wreckon::nav::course {
namespace {

class BranchFinder {
 public:
  BranchFinder(const OpenRoads& roads, std::span<const FixedCheckpoint> fixed, bool either_way)
      : roads_(roads),
        fixed_(fixed),
        either_way_(either_way),
        nodes_at_(roads.exits.size()),
        used_(roads.edges.size()) {}

  CourseGraph build(std::span<const DirectedEdge> main) && {
    // A loop of side roads can be placed only once some other branch has reached into it.
    constexpr int most_passes = 8;
    add_main(main);
    const std::vector<std::uint32_t> edges = edges_nearest_first();
    for (int pass = 0; pass < most_passes; ++pass) {
      const std::uint32_t before = graph_.branches;
      for (const std::uint32_t edge : edges) add_branch_through(edge);
      if (graph_.branches == before) break;
    }
    return std::move(graph_);
  }

 private:
  std::uint32_t add_node(double distance_m, std::uint32_t junction) {
    nodes_at_[junction].push_back(static_cast<std::uint32_t>(graph_.nodes.size()));
    graph_.nodes.push_back({distance_m, junction});
    return nodes_at_[junction].back();
  }

  void add_main(std::span<const DirectedEdge> main) {
    graph_.loop = roads_.edges.front().piece.path->loop;
    for (const DirectedEdge way : main) {
      const Edge edge = roads_.driven(way);
      const std::uint32_t from = add_node(graph_.length_m, edge.from);
      graph_.links.push_back({from, from + 1, edge.piece, graph_.length_m, edge.piece.length_m});
      graph_.length_m += edge.piece.length_m;
      used_[way / 2] = true;
    }
    graph_.links.back().to =
        graph_.loop ? 0 : add_node(graph_.length_m, roads_.driven(main.back()).to);
  }

  /// Finds each junction's shortest way back to the main route. Gives the edges that are on none of
  /// those, in order of the length of the branch that each would close.
  std::vector<std::uint32_t> edges_nearest_first() {
    std::vector<double> away_m(nodes_at_.size(), infinity);
    way_back_.resize(nodes_at_.size());
    using Step = std::pair<double, std::uint32_t>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
    for (const CourseNode& node : graph_.nodes)
      open.emplace(away_m[*node.junction] = 0, *node.junction);
    while (!open.empty()) {
      const auto [so_far_m, junction] = open.top();
      open.pop();
      if (so_far_m > away_m[junction]) continue;
      for (const DirectedEdge way : roads_.exits[junction]) {
        const Edge edge = roads_.driven(way);
        if (so_far_m + edge.piece.length_m >= away_m[edge.to]) continue;
        way_back_[edge.to] = way ^ 1U;
        open.emplace(away_m[edge.to] = so_far_m + edge.piece.length_m, edge.to);
      }
    }
    const auto branch_m = [&](std::uint32_t i) {
      const Edge& edge = roads_.edges[i];
      return away_m[edge.from] + edge.piece.length_m + away_m[edge.to];
    };
    std::vector<std::uint32_t> edges;
    for (std::uint32_t i = 0; i < roads_.edges.size(); ++i) {
      const Edge& edge = roads_.edges[i];
      if (way_back_[edge.from] != 2 * i && way_back_[edge.to] != 2 * i + 1 &&
          !std::isinf(branch_m(i)))
        edges.push_back(i);
    }
    std::ranges::stable_sort(edges, {}, branch_m);
    return edges;
  }

  static void turn_round(std::vector<DirectedEdge>& ways) {
    std::ranges::reverse(ways);
    for (DirectedEdge& way : ways) way ^= 1U;
  }

  void add_branch_through(std::uint32_t edge) {
    if (used_[edge]) return;
    std::vector<DirectedEdge> ways{2 * edge + 1};
    const auto reach_the_course = [&] {
      while (nodes_at_[roads_.driven(ways.back()).to].empty())
        ways.push_back(*way_back_[roads_.driven(ways.back()).to]);
      return roads_.driven(ways.back()).to;
    };
    const std::uint32_t one_end = reach_the_course();
    turn_round(ways);
    const std::uint32_t other_end = reach_the_course();
    if (one_end == other_end) return;

    // A junction where the main route crosses itself has two nodes.
    std::optional<Bypass> best;
    for (const std::uint32_t a : nodes_at_[one_end]) {
      for (const std::uint32_t b : nodes_at_[other_end]) {
        for (const Bypass bypass : {bypass_between(a, b), bypass_between(b, a)}) {
          if (is_allowed(bypass) && (!best || bypass.span_m < best->span_m)) best = bypass;
        }
      }
    }
    if (!best) return;
    if (graph_.nodes[best->from].junction != one_end) turn_round(ways);
    add_branch(ways, *best);
  }

  struct Bypass {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    double span_m = 0;
  };

  Bypass bypass_between(std::uint32_t from, std::uint32_t to) const {
    return {from, to, graph_.wrapped(graph_.nodes[to].distance_m - graph_.nodes[from].distance_m)};
  }

  bool is_allowed(const Bypass& bypass) const {
    constexpr double least_span_m = 0.01;
    const double from_m = graph_.nodes[bypass.from].distance_m;
    const auto is_passed_by = [&](const FixedCheckpoint& checkpoint) {
      const double into_m = graph_.wrapped(checkpoint.distance_m - from_m);
      return into_m > 0 && into_m < bypass.span_m;
    };
    const bool long_way = graph_.loop && bypass.span_m > graph_.length_m / 2 + least_span_m;
    return bypass.span_m > least_span_m && std::ranges::none_of(fixed_, is_passed_by) &&
           (!long_way || (either_way_ && from_m + bypass.span_m <= graph_.length_m));
  }

  void add_branch(std::span<const DirectedEdge> ways, const Bypass& bypass) {
    double length_m = 0;
    for (const DirectedEdge way : ways) length_m += roads_.edges[way / 2].piece.length_m;
    ++graph_.branches;
    std::uint32_t from = bypass.from;
    for (const DirectedEdge& way : ways) {
      const Edge edge = roads_.driven(way);
      const double start_m = graph_.nodes[from].distance_m;
      const double span_m = bypass.span_m * edge.piece.length_m / length_m;
      const std::uint32_t to =
          &way == &ways.back() ? bypass.to : add_node(graph_.wrapped(start_m + span_m), edge.to);
      graph_.links.push_back(
          {std::exchange(from, to), to, edge.piece, start_m, span_m, graph_.branches});
      used_[way / 2] = true;
    }
  }

  const OpenRoads& roads_;
  std::span<const FixedCheckpoint> fixed_;
  bool either_way_;
  std::vector<std::vector<std::uint32_t>> nodes_at_;  ///< by junction
  std::vector<bool> used_;
  std::vector<std::optional<DirectedEdge>> way_back_;
  CourseGraph graph_;
};

}  // namespace

CourseGraph with_branches(const OpenRoads& roads, std::span<const DirectedEdge> main,
                          std::span<const FixedCheckpoint> fixed, bool either_way) {
  return BranchFinder(roads, fixed, either_way).build(main);
}

}  // namespace wreckon::nav::course
