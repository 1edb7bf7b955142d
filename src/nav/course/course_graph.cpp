#include "wreckon/nav/course_graph.hpp"

namespace wreckon::nav {
namespace {

/// The cheapest links from one node to another, and round the whole lap if they are one node.
/// Nodes are in order of distance, so one pass finds them. Nothing if no links lead there.
std::optional<CourseRoute> cheapest_links(const CourseGraph& graph, std::size_t from,
                                          std::size_t to,
                                          const std::function<double(LinkId)>& cost) {
  const std::size_t count = graph.nodes.size();
  const auto steps_to = [&](std::size_t node) { return (node + count - from - 1) % count + 1; };
  struct Best {
    double cost = infinity;
    LinkId link = 0;
    std::size_t before = 0;
  };
  std::vector<Best> best(steps_to(to) + 1);
  best[0].cost = 0;
  for (std::size_t step = 0; step + 1 < best.size(); ++step) {
    if (std::isinf(best[step].cost)) continue;
    for (const LinkId link : graph.nodes[(from + step) % count].exits) {
      const std::size_t next = steps_to(graph.links[link].to);
      if (next <= step || next >= best.size()) continue;
      const double total = best[step].cost + cost(link);
      if (total < best[next].cost) best[next] = {total, link, step};
    }
  }
  if (std::isinf(best.back().cost)) return std::nullopt;
  CourseRoute links;
  for (std::size_t step = best.size() - 1; step > 0; step = best[step].before)
    links.push_back(best[step].link);
  std::ranges::reverse(links);
  return links;
}

/// Whether a link reaches past the start line from the lap before.
bool straddles_the_line(const CourseGraph& graph, const Link& link) {
  return graph.loop && link.to != 0 && link.to <= link.from;
}

}  // namespace

double PathPiece::along_m(double on_path_m) const {
  const double apart_m = reverse ? from_m - on_path_m : on_path_m - from_m;
  return path->loop ? length_m / 2 + std::remainder(apart_m - length_m / 2, path->length_m)
                    : apart_m;
}

content::PathPoint PathPiece::at(double along_m) const {
  content::PathPoint point = path->at(on_path_m(along_m));
  point.distance_m = along_m;
  if (reverse) {
    point.tangent = -point.tangent;
    std::swap(point.left_m, point.right_m);
  }
  return point;
}

CourseRoute CourseGraph::main_route() const {
  CourseRoute route;
  while (route.size() < links.size() && links[route.size()].branch == 0)
    route.push_back(static_cast<LinkId>(route.size()));
  return route;
}

std::vector<CourseRoute> CourseGraph::all_routes(std::size_t most) const {
  constexpr double rounding_m = 1e-3;
  struct Partial {
    CourseRoute route;
    double left_m = 0;
  };
  std::vector<Partial> open;
  for (LinkId id = 0; id < links.size(); ++id) {
    if (links[id].from == 0 || straddles_the_line(*this, links[id]))
      open.push_back({{id}, length_m - links[id].span_m});
  }
  std::vector<CourseRoute> routes;
  // Most runs of links that begin on a branch round the line come back to it, but not all.
  for (std::size_t steps_left = most * links.size();
       !open.empty() && routes.size() < most && steps_left > 0; --steps_left) {
    const Partial partial = std::move(open.back());
    open.pop_back();
    const std::uint32_t node = links[partial.route.back()].to;
    if (partial.left_m < rounding_m) {
      if (partial.left_m > -rounding_m && (!loop || node == links[partial.route.front()].from))
        routes.push_back(partial.route);
      continue;
    }
    for (const LinkId exit : nodes[node].exits) {
      open.push_back({partial.route, partial.left_m - links[exit].span_m});
      open.back().route.push_back(exit);
    }
  }
  return routes;
}

CourseRoute CourseGraph::best_route(std::span<const LinkId> through,
                                    const std::function<double(LinkId)>& cost) const {
  CourseRoute route(through.begin(), through.end());
  const auto go_on = [&](std::size_t from, std::size_t to) {
    const auto found = cheapest_links(*this, from, to, cost);
    if (found) route.insert(route.end(), found->begin(), found->end());
    return found.has_value();
  };
  if (through.empty() && loop) {
    // A lap begins at the line, or on a branch that goes round it.
    const auto total = [&](const CourseRoute& links_of) {
      double sum = 0;
      for (const LinkId link : links_of) sum += cost(link);
      return sum;
    };
    go_on(0, 0);
    for (LinkId link = 0; link < links.size(); ++link) {
      if (!straddles_the_line(*this, links[link])) continue;
      CourseRoute other = best_route({&link, 1}, cost);
      if (total(other) < total(route)) route = std::move(other);
    }
    return route;
  }
  const std::size_t first = through.empty() ? 0 : links[through.front()].from;
  const std::size_t last = through.empty() ? 0 : links[through.back()].to;
  if (!loop) {
    if (last + 1 < nodes.size()) go_on(last, nodes.size() - 1);
    const auto ahead = std::ssize(route);
    if (first > 0) go_on(0, first);
    std::ranges::rotate(route, route.begin() + ahead);
    return route;
  }
  if (last != first && !go_on(last, first)) {
    // Branches that overlap can lead past the place where `through` began.
    return through.size() > 1 ? best_route(through.first(through.size() - 1), cost) : main_route();
  }
  std::ranges::rotate(route, std::ranges::find_if(route, [&](LinkId link) {
                        return links[link].from == 0 || straddles_the_line(*this, links[link]);
                      }));
  return route;
}

CoursePlace CourseGraph::place_on(const CourseRoute& route, double distance_m) const {
  for (const LinkId id : route) {
    const Link& link = links[id];
    const double into_m = wrapped(distance_m - link.start_m);
    if (into_m <= link.span_m) return {id, link.along_at(link.start_m + std::max(into_m, 0.0))};
  }
  return {route.back(), links[route.back()].piece.length_m};
}

}  // namespace wreckon::nav
