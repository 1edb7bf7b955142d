#include "route_path.hpp"

#include "junction_curve.hpp"

namespace wreckon::nav::course {
namespace {

using content::PathPoint;

constexpr double longest_run_off_m = 250;
/// Room for the longest car to stand with its middle over the line.
constexpr double least_run_off_m = 10;

/// How far a car can go straight on from the end of a stage.
double run_off_m(const content::Map& map, const PathPoint& end) {
  const Segment ray{end.position - end.tangent, end.position + end.tangent * longest_run_off_m};
  return map.terrain.raycast(ray).value_or(1) * distance(ray.a, ray.b) - 1;
}

class RouteBuilder {
 public:
  explicit RouteBuilder(const CourseGraph& graph)
      : route_{.path = {.loop = graph.loop}, .course_length_m = graph.length_m} {}

  void add(PathPoint point, double course_m, Side side = Side::either) {
    constexpr double least_step_m = 1e-3;
    std::vector<PathPoint>& centre = route_.path.centre;
    const double step_m = centre.empty() ? 0 : distance(centre.back().position, point.position);
    if (!centre.empty() && step_m < least_step_m) return;
    point.distance_m = route_.path.length_m += step_m;
    centre.push_back(point);
    route_.course_m.push_back(course_m);
    route_.sides.push_back(side);
  }

  /// The path's own points from `first_m` up to `last_m`, with its waypoints' hints. `ends` says
  /// whether to add a point at each of those two.
  void add_link(const Link& link, double first_m, double last_m, std::pair<bool, bool> ends) {
    constexpr double clear_of_end_m = 0.5;
    const PathPiece& piece = link.piece;
    route_.path.walls = route_.path.walls || piece.path->walls;
    const auto add_at = [&](double along_m) {
      add(piece.at(along_m), link.distance_at(along_m), link.side);
    };
    if (ends.first || link.side != Side::either) add_at(first_m);
    for (const auto& [along_m, point] : items_within(piece, piece.path->centre)) {
      if (along_m >= first_m + (ends.first ? clear_of_end_m : 0) &&
          along_m < last_m - (ends.second ? clear_of_end_m : 0))
        add_at(along_m);
    }
    if (ends.second || link.side != Side::either) {
      add_at(last_m);
      route_.sides.back() = Side::either;
    }
    if (route_.path.centre.empty()) return;
    const double last_along_m = link.along_at(route_.course_m.back());
    for (const auto& [along_m, waypoint] : items_within(piece, piece.path->waypoints)) {
      content::Waypoint& copy = route_.path.waypoints.emplace_back(*waypoint);
      copy.distance_m =
          std::max(0.0, route_.path.length_m + std::clamp(along_m, first_m, last_m) - last_along_m);
      if (piece.reverse) turn_round(copy);
    }
  }

  void add_curve(std::span<const PathPoint> curve, double from_m, double to_m) {
    for (const PathPoint& point : curve) add(point, std::lerp(from_m, to_m, point.distance_m));
  }

  void add_run_off(const content::Map& map) {
    constexpr double step_m = 4;
    const PathPoint end = route_.path.centre.back();
    const double room_m = run_off_m(map, end) - step_m;
    for (int step = 1; step * step_m < room_m; ++step) {
      add({end.position + end.tangent * (step * step_m), end.tangent, end.left_m, end.right_m},
          route_.course_length_m + step * step_m);
    }
  }

  RoutePath finish() && {
    content::Path& path = route_.path;
    if (path.loop)
      path.length_m +=
          std::max(distance(path.centre.back().position, path.centre.front().position), 1e-3);
    content::set_milestones(path);
    return std::move(route_);
  }

 private:
  /// The items that lie on the piece, with how far along it, in the order that they are driven.
  template <class Item>
  static std::vector<std::pair<double, const Item*>> items_within(const PathPiece& piece,
                                                                  const std::vector<Item>& items) {
    const double low_m = std::min(piece.from_m, piece.on_path_m(piece.length_m));
    const double lap_m = piece.path->length_m;
    std::vector<std::pair<double, const Item*>> found;
    for (const double laps_m : {-lap_m, 0.0, lap_m}) {
      if (laps_m != 0 && !piece.path->loop) continue;
      auto item = std::ranges::lower_bound(items, low_m - laps_m, {}, &Item::distance_m);
      for (; item != items.end() &&
             item->distance_m + laps_m < low_m + piece.length_m + (piece.path->loop ? 0 : 1e-6);
           ++item)
        found.emplace_back(std::abs(item->distance_m + laps_m - piece.from_m), &*item);
    }
    if (piece.reverse) std::ranges::reverse(found);
    return found;
  }

  static void turn_round(content::Waypoint& waypoint) {
    std::swap(waypoint.left_m, waypoint.right_m);
    for (content::TyreHint& hint : waypoint.hints) {
      if (hint.offset_m) hint.offset_m = -*hint.offset_m;
    }
  }

  RoutePath route_;
};

}  // namespace

std::size_t RoutePath::point_at(double along_m) const {
  return std::ranges::upper_bound(path.centre, along_m, {}, &PathPoint::distance_m) -
         path.centre.begin() - 1;
}

double RoutePath::course_m_at(double along_m) const {
  const std::size_t i = point_at(along_m);
  const double from_m = path.centre[i].distance_m;
  if (along_m == from_m) return course_m[i];
  const bool last = i + 1 == path.centre.size();
  const double to_m = last ? path.length_m : path.centre[i + 1].distance_m;
  return std::lerp(course_m[i], last ? course_m.front() + course_length_m : course_m[i + 1],
                   (along_m - from_m) / (to_m - from_m));
}

RoutePath path_of(const content::Map& map, const CourseGraph& graph, const CourseRoute& route) {
  std::vector<Link> links;
  for (const LinkId id : route) links.push_back(graph.links[id]);
  if (links.front().from != 0) links.front().start_m -= graph.length_m;
  drop_links_inside_junctions(links, graph.loop);
  const std::size_t count = links.size();
  std::vector<Trims> joints(count);  // after each link
  for (std::size_t i = 0; i < (graph.loop ? count : count - 1); ++i)
    joints[i] = trims_between(links[i].piece, links[(i + 1) % count].piece);

  RouteBuilder builder(graph);
  for (std::size_t i = 0; i < count; ++i) {
    const Link& link = links[i];
    const bool last = i + 1 == count;
    const double first_m = joints[(i + count - 1) % count].after_m;
    const double last_m = link.piece.length_m - joints[i].before_m;
    builder.add_link(link, first_m, last_m,
                     {first_m > 0 || i == 0, joints[i].before_m > 0 || (last && !graph.loop)});
    if (joints[i].before_m == 0) continue;
    const Link& next = links[(i + 1) % count];
    builder.add_curve(curve_between(link.piece, next.piece, joints[i]), link.distance_at(last_m),
                      next.distance_at(joints[i].after_m) + (last ? graph.length_m : 0));
  }
  if (!graph.loop) builder.add_run_off(map);
  return std::move(builder).finish();
}

double finish_setback_m(const content::Map& map, const CourseGraph& graph) {
  const PathPiece& last = graph.links[graph.main_route().back()].piece;
  return std::clamp(least_run_off_m - run_off_m(map, last.at(last.length_m)), 0.0,
                    graph.length_m / 2);
}

}  // namespace wreckon::nav::course
