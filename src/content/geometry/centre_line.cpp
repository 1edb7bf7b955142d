#include "geometry/centre_line.hpp"

namespace wreckon::content {
namespace {

/// Surveys give a point every 5 m, a little more or less, and those steps should stay whole.
constexpr double longest_step_m = 5.5;
constexpr double spline_step_m = 3;
constexpr double arc_step = pi / 12;
/// A path that doubles straight back still turns through an arc, however small.
constexpr double sharpest_turn = pi - 0.01;
/// The radius that a rounded corner leaves to the road's inner edge.
constexpr double inner_radius_m = 0.5;

/// A vertex of the line that the road follows.
struct Knot {
  PathPoint point;
  std::optional<std::size_t> waypoint;
  double turn = 0;    ///< to the left
  double cut_m = 0;   ///< how far before and after the vertex its rounding reaches
  Vec2 onward;        ///< unit, towards the next knot
  double next_m = 0;  ///< the distance to it
};

PathPoint part_way(const PathPoint& a, const PathPoint& b, double t, Vec2 tangent) {
  return {lerp(a.position, b.position, t), tangent, a.left_m + (b.left_m - a.left_m) * t,
          a.right_m + (b.right_m - a.right_m) * t};
}

/// The knot before `i`. The first knot of an open path stands in for its own.
std::size_t knot_before(std::size_t i, std::size_t count, bool loop) {
  return i > 0 ? i - 1 : loop ? count - 1 : 0;
}

void measure_legs(std::vector<Knot>& knots, bool loop) {
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const std::size_t from = loop || i + 1 < knots.size() ? i : i - 1;
    const Vec2 leg = knots[(from + 1) % knots.size()].point.position - knots[from].point.position;
    knots[i].onward = unit(leg);
    knots[i].next_m = length(leg);
  }
}

/// A centripetal Catmull-Rom spline, which makes no loop or cusp between uneven waypoints.
std::vector<Knot> spline_through(const std::vector<Knot>& knots, bool loop) {
  const auto velocity = [&](std::size_t i) {
    const Knot& before = knots[knot_before(i, knots.size(), loop)];
    const double in = std::sqrt(before.next_m);
    const double out = std::sqrt(knots[i].next_m);
    return (before.onward + knots[i].onward) * (in * out / (in + out));
  };
  std::vector<Knot> spline;
  for (std::size_t i = 0; i < knots.size(); ++i) {
    spline.push_back(knots[i]);
    if (!loop && i + 1 == knots.size()) break;
    const std::size_t next = (i + 1) % knots.size();
    const Vec2 chord = knots[i].onward * knots[i].next_m;
    const Vec2 leaving = velocity(i) * std::sqrt(knots[i].next_m) - chord;
    const Vec2 arriving = velocity(next) * std::sqrt(knots[i].next_m) - chord;
    const int steps = static_cast<int>(std::ceil(knots[i].next_m / spline_step_m));
    for (int step = 1; step < steps; ++step) {
      const double t = static_cast<double>(step) / steps;
      PathPoint point = part_way(knots[i].point, knots[next].point, t, {});
      point.position += (leaving * (1 - t) - arriving * t) * (t * (1 - t));
      spline.push_back({point});
    }
  }
  measure_legs(spline, loop);
  return spline;
}

/// How far along each leg a corner would like to be rounded; 0 if it can stay as it is.
double wanted_cut_m(const Knot& before, const Knot& knot) {
  constexpr double dense_leg_m = 8;
  constexpr double negligible_cut_m = 0.75;
  // Rounding a hairpin in full would take the road far short of its waypoint.
  constexpr double most_cut_in_radii = 4;
  const double angle = std::abs(knot.turn);
  const bool dense = std::max(before.next_m, knot.next_m) <= dense_leg_m;
  const double radius_m = (knot.turn > 0 ? knot.point.left_m : knot.point.right_m) + inner_radius_m;
  const double cut_m = radius_m * std::min(std::tan(angle / 2), most_cut_in_radii);
  return angle <= pi / 4 && (dense || cut_m <= negligible_cut_m) ? 0 : cut_m;
}

void plan_corners(std::vector<Knot>& knots, bool loop) {
  std::vector<double> wanted_m(knots.size());
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const Knot& before = knots[knot_before(i, knots.size(), loop)];
    knots[i].turn = std::clamp(heading_of(unrotate(knots[i].onward, before.onward)), -sharpest_turn,
                               sharpest_turn);
    wanted_m[i] = wanted_cut_m(before, knots[i]);
  }
  // Two corners that want more than the leg between them share it.
  for (std::size_t i = 0; i < knots.size(); ++i) {
    if (wanted_m[i] == 0) continue;
    const std::size_t before = knot_before(i, knots.size(), loop);
    const double behind = knots[before].next_m / (wanted_m[before] + wanted_m[i]);
    const double ahead = knots[i].next_m / (wanted_m[i] + wanted_m[(i + 1) % knots.size()]);
    knots[i].cut_m = wanted_m[i] * std::min({1.0, behind, ahead});
  }
}

class LineTracer {
 public:
  explicit LineTracer(Path& path) : path_(path) {}

  void pass_corner(const Knot& before, const Knot& knot) {
    if (knot.cut_m == 0) {
      PathPoint point = knot.point;
      point.tangent = unit(before.onward + knot.onward);
      extend(point);
      return mark(knot);
    }
    const double radius_m = knot.cut_m / std::tan(knot.turn / 2);  // negative to the right
    const Vec2 pivot =
        knot.point.position - before.onward * knot.cut_m + left_of(before.onward) * radius_m;
    const double needed =
        std::max(std::abs(knot.turn) / arc_step, radius_m * knot.turn / longest_step_m);
    const int half = static_cast<int>(std::ceil(needed / 2));
    for (int step = 0; step <= 2 * half; ++step) {
      const Vec2 tangent = rotate(direction(knot.turn * step / (2 * half)), before.onward);
      extend({pivot - left_of(tangent) * radius_m, tangent, knot.point.left_m, knot.point.right_m});
      if (step == half) mark(knot);
    }
  }

  /// Adds the points strictly between the two corners.
  void pass_leg(const Knot& knot, const Knot& next) {
    PathPoint from = knot.point;
    PathPoint to = next.point;
    from.position += knot.onward * knot.cut_m;
    to.position -= knot.onward * next.cut_m;
    const int steps =
        static_cast<int>(std::ceil((knot.next_m - knot.cut_m - next.cut_m) / longest_step_m));
    for (int step = 1; step < steps; ++step) {
      extend(part_way(from, to, static_cast<double>(step) / steps, knot.onward));
    }
  }

  void finish() {
    std::vector<PathPoint>& centre = path_.centre;
    const auto closing_m = [&] { return distance(centre.back().position, centre[0].position); };
    if (path_.loop && centre.size() > 2 && closing_m() < least_step_m) centre.pop_back();
    path_.length_m = centre.back().distance_m + (path_.loop ? closing_m() : 0);
  }

 private:
  static constexpr double least_step_m = 0.001;

  void extend(PathPoint point) {
    if (!path_.centre.empty()) {
      const double step_m = distance(path_.centre.back().position, point.position);
      if (step_m < least_step_m) return;
      point.distance_m = path_.centre.back().distance_m + step_m;
    }
    path_.centre.push_back(point);
  }

  void mark(const Knot& knot) {
    if (knot.waypoint) path_.waypoints[*knot.waypoint].distance_m = path_.centre.back().distance_m;
  }

  Path& path_;
};

/// A loop starts at its first waypoint, which a rounded corner puts in the middle of an arc.
void start_at_first_waypoint(Path& path) {
  const double start_m = path.waypoints.front().distance_m;
  if (start_m == 0) return;
  const auto from_start = [&](double& distance_m) {
    distance_m += (distance_m < start_m ? path.length_m : 0) - start_m;
  };
  std::ranges::rotate(path.centre, std::ranges::find(path.centre, start_m, &PathPoint::distance_m));
  for (PathPoint& point : path.centre) from_start(point.distance_m);
  for (Waypoint& waypoint : path.waypoints) from_start(waypoint.distance_m);
}

}  // namespace

void trace_centre_line(Path& path, bool smooth) {
  std::vector<Knot> knots;
  knots.reserve(path.waypoints.size());
  for (const Waypoint& waypoint : path.waypoints) {
    knots.push_back({{waypoint.position, {}, waypoint.left_m, waypoint.right_m}, knots.size()});
  }
  measure_legs(knots, path.loop);
  if (smooth) knots = spline_through(knots, path.loop);
  plan_corners(knots, path.loop);

  LineTracer tracer(path);
  for (std::size_t i = 0; i < knots.size(); ++i) {
    tracer.pass_corner(knots[knot_before(i, knots.size(), path.loop)], knots[i]);
    if (path.loop || i + 1 < knots.size()) tracer.pass_leg(knots[i], knots[(i + 1) % knots.size()]);
  }
  tracer.finish();
  start_at_first_waypoint(path);
  set_milestones(path);
}

}  // namespace wreckon::content
