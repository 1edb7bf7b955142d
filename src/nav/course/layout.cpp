#include "layout.hpp"

#include <numeric>

#include "wreckon/nav/passage.hpp"

namespace wreckon::nav::course {
namespace {

/// Sorts the nodes by distance, and tells each its links.
void connect(CourseGraph& graph) {
  std::vector<std::uint32_t> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return graph.nodes[i].distance_m; });
  std::vector<std::uint32_t> new_index(order.size());
  std::vector<CourseNode> nodes;
  for (const std::uint32_t i : order) {
    new_index[i] = static_cast<std::uint32_t>(nodes.size());
    nodes.push_back({graph.nodes[i].distance_m, graph.nodes[i].junction});
  }
  graph.nodes = std::move(nodes);
  for (LinkId id = 0; id < graph.links.size(); ++id) {
    Link& link = graph.links[id];
    link.from = new_index[link.from];
    link.to = new_index[link.to];
    graph.nodes[link.from].exits.push_back(id);
    graph.nodes[link.to].entries.push_back(id);
  }
}

/// The islands that are far enough from each other, and from the link's ends, for a car to take
/// either side of each. Among the rest, the racing line finds one way.
std::vector<RoadStretch> lone_islands(const PassageFinder& finder, const PathPiece& piece,
                                      double car_width_m) {
  constexpr double margin_m = 2;
  constexpr double least_apart_m = 40;
  constexpr double approach_m = 5;
  constexpr double spare_m = 0.7;
  const std::vector<RoadStretch> all = finder.along(piece, car_width_m + spare_m).islands;
  std::vector<RoadStretch> lone;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto [first_m, last_m] = all[i];
    if (first_m < (i > 0 ? all[i - 1].last_m + least_apart_m : approach_m) ||
        last_m >
            (i + 1 < all.size() ? all[i + 1].first_m - least_apart_m : piece.length_m - approach_m))
      continue;
    const PathPiece past = piece.part(first_m - approach_m, last_m + approach_m);
    const auto is_open = [&](Side side) {
      return finder.along(past, car_width_m + spare_m, side).blockages.empty();
    };
    if (is_open(Side::left) && is_open(Side::right))
      lone.push_back({first_m - margin_m, last_m + margin_m});
  }
  return lone;
}

/// The link beside an island takes the side with more room. Its twin, a branch, takes the other.
void split_at_islands(CourseGraph& graph, const Atlas& atlas, const PassageFinder& finder) {
  const content::Catalogue& catalogue = atlas.catalogue();
  const double car_width_m = catalogue.chassis[catalogue.default_chassis].width_m;
  std::vector<Link> twins;
  for (Link rest : std::exchange(graph.links, {})) {
    const auto cut_off = [&](double length_m) -> Link& {
      Link first = rest;
      first.piece = rest.piece.part(0, length_m);
      first.span_m = rest.distance_at(length_m) - rest.start_m;
      rest.piece = rest.piece.part(length_m, rest.piece.length_m);
      rest.start_m = graph.wrapped(rest.start_m + first.span_m);
      rest.span_m -= first.span_m;
      first.to = rest.from = static_cast<std::uint32_t>(graph.nodes.size());
      graph.nodes.push_back({rest.start_m});
      return graph.links.emplace_back(first);
    };
    double done_m = 0;
    for (const auto [first_m, last_m] : lone_islands(finder, rest.piece, car_width_m)) {
      cut_off(first_m - std::exchange(done_m, last_m));
      Link& beside = cut_off(last_m - first_m);
      const content::PathPoint middle = beside.piece.at(beside.piece.length_m / 2);
      const auto room = [&](double edge_m) {
        return atlas.map()
            .terrain.raycast({middle.beside(0.99 * edge_m), middle.beside(-edge_m)})
            .value_or(1);
      };
      beside.side = room(middle.left_m) >= room(-middle.right_m) ? Side::left : Side::right;
      Link& twin = twins.emplace_back(beside);
      twin.side = beside.side == Side::left ? Side::right : Side::left;
      twin.branch = ++graph.branches;
    }
    graph.links.push_back(rest);
  }
  graph.links.insert(graph.links.end(), twins.begin(), twins.end());
}

double shortest_lap_m(const CourseGraph& graph) {
  const auto length_of = [&](LinkId link) { return graph.links[link].piece.length_m; };
  double total_m = 0;
  for (const LinkId link : graph.best_route({}, length_of)) total_m += length_of(link);
  return total_m;
}

/// Evenly spread, each in the middle of a link so that it is clear of junctions.
std::vector<FixedCheckpoint> spread_round(const CourseGraph& graph, int count) {
  const CourseRoute main = graph.main_route();
  std::vector<FixedCheckpoint> fixed;
  for (int i = 0; i < count; ++i) {
    const Link& link = graph.links[graph.place_on(main, graph.length_m * (i + 0.5) / count).link];
    const double middle_m = link.start_m + link.span_m / 2;
    if (fixed.empty() || fixed.back().distance_m != middle_m) fixed.push_back({middle_m});
  }
  return fixed;
}

Layout along(const Atlas& atlas, const OpenRoads& roads, const MainRoute& main) {
  // In a town, branches of branches would shrink the lap to one block.
  constexpr double least_lap_share = 0.4;
  constexpr int most_spread = 64;
  Layout layout;
  const std::vector<content::PlacedCheckpoint>& placed = atlas.map().checkpoints;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    if (main.passes_m[i]) {
      layout.fixed.push_back({*main.passes_m[i], placed[i].meta});
    } else {
      layout.unreachable.push_back(i);
    }
  }
  layout.placed = !layout.fixed.empty();
  for (int count = 4;; count *= 2) {
    CourseGraph& graph = layout.graph =
        with_branches(roads, main.ways, layout.fixed, layout.placed);
    connect(graph);
    if (layout.placed || !graph.loop || count > most_spread ||
        shortest_lap_m(graph) >= least_lap_share * graph.length_m)
      return layout;
    layout.fixed = spread_round(graph, count);
  }
}

/// The middle of each link of the main route that no branch goes round.
std::vector<EdgePlace> unavoidable_places(const CourseGraph& graph, const MainRoute& main) {
  std::vector<EdgePlace> places;
  for (std::size_t i = 0; i < main.ways.size(); ++i) {
    const Link& own = graph.links[i];
    const auto goes_round = [&](const Link& other) {
      const double into_m = graph.wrapped(own.start_m + own.span_m / 2 - other.start_m);
      return other.branch != 0 && into_m > 0 && into_m < other.span_m;
    };
    if (std::ranges::none_of(graph.links, goes_round))
      places.push_back({main.ways[i] / 2, own.piece.length_m / 2});
  }
  return places;
}

/// Where obstacles leave only a way that goes back along some road, that way is the main route.
std::optional<Layout> round_blockages(const Atlas& atlas, const OpenRoads& roads,
                                      const PassageFinder& finder, const MainRoute& main,
                                      const CourseGraph& graph, std::span<const EdgePlace> placed) {
  const double widest_m =
      std::ranges::max(atlas.catalogue().chassis, {}, &content::Chassis::width_m).width_m;
  const auto is_blocked = [&](const PathPiece& piece) {
    return !finder.along(piece, widest_m).blockages.empty();
  };
  const auto blockages = [&](LinkId link) {
    return is_blocked(graph.links[link].piece) ? 1.0 : 0.0;
  };
  if (graph.branches == 0 || std::ranges::none_of(graph.main_route(), blockages))
    return std::nullopt;
  std::vector<double> costs(graph.links.size());
  for (LinkId link = 0; link < costs.size(); ++link) costs[link] = blockages(link);
  const auto cost = [&](LinkId link) { return costs[link]; };
  if (std::ranges::none_of(graph.best_route({}, cost), cost)) return std::nullopt;

  std::vector<bool> barred;
  barred.reserve(roads.edges.size());
  for (const Edge& edge : roads.edges) barred.push_back(is_blocked(edge.piece));
  const std::vector<EdgePlace> unavoidable = unavoidable_places(graph, main);
  const MainRoute other = route_through(roads, placed.empty() ? unavoidable : placed, barred);
  const bool passes_all = std::ranges::count(other.passes_m, std::optional<double>{}) == 0;
  if (!other.whole || !passes_all || barred[0] || (graph.loop && other.passes_m.empty()))
    return std::nullopt;
  return along(atlas, roads, other);
}

}  // namespace

Layout lay_out(const Atlas& atlas) {
  const OpenRoads roads(atlas);
  const PassageFinder finder(atlas.map());
  std::vector<EdgePlace> placed;
  for (const content::PlacedCheckpoint& checkpoint : atlas.map().checkpoints)
    placed.push_back(roads.nearest(checkpoint.position));
  const MainRoute main = route_through(roads, placed);
  Layout layout = along(atlas, roads, main);
  if (auto other = round_blockages(atlas, roads, finder, main, layout.graph, placed))
    layout = std::move(*other);
  split_at_islands(layout.graph, atlas, finder);
  connect(layout.graph);
  return layout;
}

}  // namespace wreckon::nav::course
