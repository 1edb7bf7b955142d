#include "main_route.hpp"

#include <map>
#include <queue>

namespace wreckon::nav::course {
namespace {

/// The edges of one path. The metres that its roads leave out inside a junction are shared out.
std::vector<Edge> edges_of(const content::Path& path, std::span<const Road> roads) {
  const auto begins_m = [&](std::size_t i) {
    if (i > 0 && i < roads.size()) return (roads[i - 1].to_m + roads[i].from_m) / 2;
    if (!path.loop) return i == 0 ? 0 : path.length_m;
    return (roads.back().to_m + roads.front().from_m + (i == 0 ? -path.length_m : path.length_m)) /
           2;
  };
  std::vector<Edge> edges;
  edges.reserve(roads.size());
  for (std::size_t i = 0; i < roads.size(); ++i)
    edges.push_back(
        {{&path, begins_m(i), begins_m(i + 1) - begins_m(i)}, roads[i].from, roads[i].to});
  return edges;
}

/// Makes a loop's edges begin at its start line, which becomes `new_junction` unless one is there.
void cut_at_the_line(std::vector<Edge>& edges, std::uint32_t new_junction) {
  constexpr double same_place_m = 1;
  const double lap_m = edges.front().piece.path->length_m;
  const auto at_line = std::ranges::find_if(edges, [&](const Edge& edge) {
    return std::abs(std::remainder(edge.piece.from_m, lap_m)) < same_place_m;
  });
  if (at_line != edges.end()) {
    std::ranges::rotate(edges, at_line);
  } else {
    std::ranges::rotate(edges, edges.front().piece.from_m < 0 ? edges.begin() : edges.end() - 1);
    edges.push_back(edges.front());
    edges.front().from = edges.back().to = new_junction;
  }
  edges.front().piece.from_m = 0;
  double end_m = lap_m;
  for (std::size_t i = edges.size(); i-- > 0;) {
    PathPiece& piece = edges[i].piece;
    piece.from_m -= std::floor(piece.from_m / lap_m) * lap_m;
    piece.length_m = std::exchange(end_m, piece.from_m) - piece.from_m;
  }
}

std::vector<bool> ways_that_lead_to(const OpenRoads& roads, DirectedEdge goal) {
  std::vector<bool> leads(2 * roads.edges.size());
  for (std::vector<DirectedEdge> open{goal}; !open.empty();) {
    const DirectedEdge way = open.back();
    open.pop_back();
    if (leads[way]) continue;
    leads[way] = true;
    for (const DirectedEdge exit : roads.exits[roads.driven(way).from]) {
      if (exit != way) open.push_back(exit ^ 1U);
    }
  }
  return leads;
}

/// One way of having passed some of the places.
struct Partial {
  std::size_t before = 0;  ///< among all partial routes
  std::vector<DirectedEdge> added;
  DirectedEdge way = 0;  ///< where it now is
  double along_m = 0;
  double cost = 0;
};

class RouteSearch {
 public:
  RouteSearch(const OpenRoads& roads, const std::vector<bool>& barred)
      : roads_(roads), barred_(barred) {}

  /// Goes on to a place, by any of `ways`. False, with nothing changed, if no road leads there.
  bool go_to(const EdgePlace& place, std::span<const DirectedEdge> ways) {
    std::vector<std::size_t> reached;
    for (const DirectedEdge way : ways) {
      const double along_m =
          way % 2 == 0 ? place.along_m : roads_.edges[place.edge].piece.length_m - place.along_m;
      std::optional<Partial> best;
      for (const std::size_t from : latest_) {
        std::optional<Partial> next = extend(from, way, along_m);
        if (next && (!best || next->cost < best->cost)) best = std::move(next);
      }
      if (!best) continue;
      reached.push_back(partials_.size());
      partials_.push_back(std::move(*best));
    }
    if (!reached.empty()) latest_ = reached;
    return !reached.empty();
  }

  /// From the start to the latest place, one for each place.
  std::vector<Partial> chain() const {
    std::vector<Partial> chain;
    for (std::size_t i = latest_.front(); i > 0; i = partials_[i].before)
      chain.push_back(partials_[i]);
    std::ranges::reverse(chain);
    return chain;
  }

 private:
  double cost_of(DirectedEdge way) const {
    constexpr double off_circuit_factor = 20;
    const bool along_circuit = way / 2 < roads_.circuit_edges && way % 2 == 0;
    return roads_.edges[way / 2].piece.length_m * (along_circuit ? 1 : off_circuit_factor);
  }

  std::optional<Partial> extend(std::size_t index, DirectedEdge goal, double along_m) const {
    const Partial& from = partials_[index];
    Partial next{index, {}, goal, along_m, from.cost};
    if (from.way == goal && along_m >= from.along_m) return next;
    std::map<DirectedEdge, DirectedEdge> came_from;
    using Step = std::tuple<double, DirectedEdge, DirectedEdge>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
    const auto look_on = [&](DirectedEdge way, double cost) {
      for (const DirectedEdge exit : roads_.exits[roads_.driven(way).to]) {
        if (exit != (way ^ 1U) && (barred_.empty() || !barred_[exit / 2]))
          open.emplace(cost + cost_of(exit), exit, way);
      }
    };
    look_on(from.way, from.cost);
    while (!open.empty() && !came_from.contains(goal)) {
      const auto [cost, way, before] = open.top();
      open.pop();
      next.cost = cost;
      if (came_from.emplace(way, before).second) look_on(way, cost);
    }
    if (!came_from.contains(goal)) return std::nullopt;
    for (DirectedEdge way = goal; way != from.way || next.added.empty(); way = came_from.at(way))
      next.added.push_back(way);
    std::ranges::reverse(next.added);
    return next;
  }

  const OpenRoads& roads_;
  const std::vector<bool>& barred_;
  std::vector<Partial> partials_{Partial{}};
  std::vector<std::size_t> latest_{0};
};

}  // namespace

OpenRoads::OpenRoads(const Atlas& atlas) {
  const content::Map& map = atlas.map();
  const RoadGraph& graph = atlas.roads();
  const auto start_junction = static_cast<std::uint32_t>(graph.junctions().size());
  // A road that meets another across the edge of a repeating map leads to some other lap.
  const auto stays_in_the_tile = [&](const Edge& edge) {
    const auto is_at = [&](std::uint32_t junction, double along_m) {
      return map.terrain.shift_toward(edge.piece.at(along_m).position,
                                      graph.junctions()[junction].position) == Vec2{};
    };
    return is_at(edge.from, 0) && is_at(edge.to, edge.piece.length_m);
  };
  const auto edges_on = [&](std::size_t path) {
    const auto roads = std::ranges::equal_range(graph.roads(), path, {}, &Road::path);
    return edges_of(map.paths[path], roads);
  };
  const content::Path& circuit = map.paths[*map.circuit];
  edges = edges_on(*map.circuit);
  // A path that lies wholly inside one junction has no road.
  if (edges.empty())
    edges.push_back({{&circuit, 0, circuit.length_m}, start_junction, start_junction});
  if (circuit.loop) cut_at_the_line(edges, start_junction);
  circuit_edges = edges.size();
  for (std::size_t path = 0; path < map.paths.size(); ++path) {
    if (path == map.circuit || map.paths[path].closed) continue;
    std::ranges::copy_if(edges_on(path), std::back_inserter(edges), stays_in_the_tile);
  }
  exits.resize(start_junction + 1);
  for (DirectedEdge way = 0; way < 2 * edges.size(); ++way) exits[driven(way).from].push_back(way);
}

EdgePlace OpenRoads::nearest(Vec2 point) const {
  EdgePlace best;
  double least_m = infinity;
  for (std::uint32_t i = 0; i < edges.size(); ++i) {
    const PathPiece& piece = edges[i].piece;
    const double half_m = piece.length_m / 2;
    if (distance(piece.at(half_m).position, point) - half_m > least_m) continue;
    const content::PathPlace place = piece.path->locate(point, piece.on_path_m(half_m), half_m);
    if (std::abs(place.offset_m) >= least_m) continue;
    least_m = std::abs(place.offset_m);
    best = {i, std::clamp(piece.along_m(place.distance_m), 0.0, piece.length_m)};
  }
  return best;
}

MainRoute route_through(const OpenRoads& roads, std::span<const EdgePlace> places,
                        const std::vector<bool>& barred) {
  MainRoute route{.ways = {0}};
  if (places.empty() && barred.empty()) {
    while (route.ways.size() < roads.circuit_edges) route.ways.push_back(route.ways.back() + 2);
    return route;
  }
  const auto last = static_cast<std::uint32_t>(roads.circuit_edges - 1);
  const std::vector<bool> leads_on = ways_that_lead_to(roads, 2 * last);
  RouteSearch search(roads, barred);
  std::vector<bool> passed;
  for (const EdgePlace& place : places) {
    // A place up a dead end can be reached, but not left.
    std::vector<DirectedEdge> ways{2 * place.edge, 2 * place.edge + 1};
    std::erase_if(ways, [&](DirectedEdge way) { return !leads_on[way]; });
    passed.push_back(search.go_to(place, ways));
  }
  route.whole = search.go_to({last, roads.edges[last].piece.length_m}, std::array{2 * last});

  const std::vector<Partial> chain = search.chain();
  double before_m = 0;
  const auto add = [&](const Partial& partial) {
    for (const DirectedEdge way : partial.added) {
      before_m += roads.edges[route.ways.back() / 2].piece.length_m;
      route.ways.push_back(way);
    }
    return before_m + partial.along_m;
  };
  auto partial = chain.begin();
  for (const bool was_passed : passed)
    route.passes_m.push_back(was_passed ? std::optional(add(*partial++)) : std::nullopt);
  if (route.whole) add(*partial);
  return route;
}

}  // namespace wreckon::nav::course
