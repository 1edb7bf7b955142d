#include "wreckon/nav/course.hpp"

// Where a car is on a course.
namespace wreckon::nav {
namespace {

constexpr double course_sample_m = 12;
/// A car that is this little way off a road is still on it.
constexpr double road_edge_m = 0.5;

}  // namespace

// Each point is on just one side, so a move that ends on the gate and the next cannot both miss it.
std::optional<double> Gate::crossed_by(const Segment& move) const {
  const double before = cross(line.b - line.a, move.a - line.a);
  const double after = cross(line.b - line.a, move.b - line.a);
  if (before >= 0 || after < 0) return std::nullopt;
  const double share = before / (before - after);
  const double across = nearest_fraction(line, lerp(move.a, move.b, share));
  return across > 0 && across < 1 ? std::optional(share) : std::nullopt;
}

void Course::index_samples() {
  std::vector<Aabb> bounds;
  for (LinkId id = 0; id < graph_.links.size(); ++id) {
    const PathPiece& piece = graph_.links[id].piece;
    const int count = static_cast<int>(std::ceil(piece.length_m / course_sample_m));
    for (int i = 0; i < count; ++i) {
      const content::PathPoint point = piece.at(piece.length_m * (i + 0.5) / count);
      samples_.push_back({id, point.distance_m});
      bounds.push_back(
          around(point.position, course_sample_m / 2 + std::max(point.left_m, point.right_m)));
    }
  }
  sample_index_ = SpatialIndex(bounds);
}

CourseFix Course::fix_on(const CoursePlace& near, double window_m, Vec2 point) const {
  const PathPiece& piece = graph_.links[near.link].piece;
  const double low_m = std::max(near.along_m - window_m, 0.0);
  const PathPiece window = piece.part(low_m, std::min(near.along_m + window_m, piece.length_m));
  const double half_m = window.length_m / 2;
  const content::PathPlace place = piece.path->locate(point, window.on_path_m(half_m), half_m);
  const content::PathPoint road = piece.path->at(place.distance_m);
  return {{near.link, low_m + std::clamp(window.along_m(place.distance_m), 0.0, window.length_m)},
          std::abs(place.offset_m) - (place.offset_m > 0 ? road.left_m : road.right_m)};
}

/// The places, on each pass of each link, where it comes nearest. None is further off than
/// `radius_m`.
std::vector<CourseFix> Course::fixes_near(Vec2 point, double radius_m) const {
  std::vector<std::size_t> near;
  sample_index_.for_each_in(around(point, radius_m), [&](std::size_t i) { near.push_back(i); });
  std::ranges::sort(near);
  std::vector<CourseFix> fixes;
  for (std::size_t first = 0, last = 0; first < near.size(); first = ++last) {
    const CoursePlace& from = samples_[near[first]];
    while (last + 1 < near.size() && near[last + 1] == near[last] + 1 &&
           samples_[near[last + 1]].link == from.link)
      ++last;
    const double half_m = (samples_[near[last]].along_m - from.along_m) / 2;
    const CourseFix fix =
        fix_on({from.link, from.along_m + half_m}, half_m + course_sample_m / 2, point);
    if (fix.off_road_m <= radius_m) fixes.push_back(fix);
  }
  return fixes;
}

CourseFix Course::locate(Vec2 point, double expected_m, Vec2 facing) const {
  std::vector<CourseFix> fixes;
  for (double radius_m = 4; fixes.empty(); radius_m *= 3) fixes = fixes_near(point, radius_m);
  return std::ranges::min(fixes, {}, [&](const CourseFix& fix) {
    const content::PathPoint road = graph_.at(fix.place);
    // Beyond the end of a link, the next one is nearer.
    const double overshoot_m = std::abs(dot(point - road.position, road.tangent));
    const double far =
        std::abs(graph_.ahead_m(expected_m, graph_.distance_m(fix.place))) / graph_.length_m;
    return std::max(fix.off_road_m, 0.0) + overshoot_m / 10 + 4 * far -
           dot(road.tangent, facing) / 2 + (graph_.links[fix.place.link].branch == 0 ? 0 : 0.1);
  });
}

CourseFix Course::follow(const CoursePlace& from, const CourseRoute& route, Vec2 point,
                         double moved_m) const {
  // Off the road, a car changes to another only once that is clearly nearer.
  constexpr double clearly_nearer_m = 4;
  const content::PathPoint was = graph_.at(from);
  // The inside of a corner is shorter than its centre line, by up to about the road's width.
  const double window_m = moved_m + was.left_m + was.right_m;
  const auto away_m = [&](const CourseFix& fix) {
    return distance(graph_.at(fix.place).position, point);
  };
  CourseFix best = fix_on(from, window_m, point);

  const auto count = std::ssize(route);
  const auto own = std::ranges::find(route, from.link) - route.begin();
  for (const int step : {1, -1}) {
    double left_m = window_m - (step > 0 ? graph_.links[from.link].piece.length_m - from.along_m
                                         : from.along_m);
    for (auto i = own + step;
         left_m > 0 && (graph_.loop ? std::abs(i - own) <= count : i >= 0 && i < count);
         i += step) {
      const LinkId link = route[(i + count) % count];
      const double length_m = graph_.links[link].piece.length_m;
      const CourseFix next = fix_on({link, step > 0 ? 0 : length_m}, left_m, point);
      const bool both_or_neither_hold =
          (next.off_road_m <= road_edge_m) == (best.off_road_m <= road_edge_m);
      if (both_or_neither_hold ? away_m(next) < away_m(best) : next.off_road_m < best.off_road_m)
        best = next;
      left_m -= length_m;
    }
  }
  if (best.off_road_m <= road_edge_m) return best;
  const CourseFix nearest = locate(point, graph_.distance_m(best.place), was.tangent);
  return nearest.off_road_m <= road_edge_m ||
                 nearest.off_road_m + clearly_nearer_m < best.off_road_m
             ? nearest
             : best;
}

std::vector<double> Course::grid_distances_m(std::span<const content::Spawn> spawns) const {
  std::vector<double> distances_m;
  for (const content::Spawn& spawn : spawns) {
    const double expected_m = distances_m.empty() ? 0 : distances_m.back();
    distances_m.push_back(graph_.distance_m(
        locate(spawn.pose.position, expected_m, direction(spawn.pose.heading)).place));
  }
  if (!graph_.loop || spawns.empty()) return distances_m;
  // The front of the grid has the longest stretch of empty road ahead of it.
  std::vector<double> sorted = distances_m;
  std::ranges::sort(sorted);
  sorted.push_back(sorted.front() + graph_.length_m);
  std::size_t front = 0;
  for (std::size_t i = 1; i + 1 < sorted.size(); ++i) {
    if (sorted[i + 1] - sorted[i] > sorted[front + 1] - sorted[front]) front = i;
  }
  for (double& distance_m : distances_m)
    distance_m = graph_.ahead_m(0, sorted[front]) - graph_.wrapped(sorted[front] - distance_m);
  return distances_m;
}

}  // namespace wreckon::nav
