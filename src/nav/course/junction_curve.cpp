#include "junction_curve.hpp"

namespace wreckon::nav::course {
namespace {

using content::PathPoint;

bool is_inside(const content::Path& path, Vec2 point, double by_m) {
  const content::PathPlace place = path.locate(point);
  const PathPoint road = path.at(place.distance_m);
  return place.offset_m < road.left_m - by_m && -place.offset_m < road.right_m - by_m;
}

bool is_well_inside(std::span<const Link> links, Vec2 point) {
  constexpr double inside_m = 1.5;
  return std::ranges::any_of(
      links, [&](const Link& link) { return is_inside(*link.piece.path, point, inside_m); });
}

/// Keeps a racing line off open ground, and off the mouth of a closed road, inside the corner.
void narrow_to_the_roads(PathPoint& point, const content::Path& a, const content::Path& b) {
  constexpr double step_m = 0.25;
  constexpr double least_m = 2;
  const auto is_paved = [&](double offset_m) {
    return is_inside(a, point.beside(offset_m), -step_m) ||
           is_inside(b, point.beside(offset_m), -step_m);
  };
  while (point.left_m > least_m && !is_paved(point.left_m)) point.left_m -= step_m;
  while (point.right_m > least_m && !is_paved(-point.right_m)) point.right_m -= step_m;
}

}  // namespace

bool carries_on(const PathPiece& before, const PathPiece& after) {
  return before.path == after.path && before.reverse == after.reverse &&
         distance(before.at(before.length_m).position, after.at(0).position) < 0.01;
}

/// The curve's inner edge comes about to the corner at which the two roads' edges meet.
Trims trims_between(const PathPiece& before, const PathPiece& after) {
  constexpr double least_m = 3;
  constexpr double least_sine = 0.15;
  constexpr double farthest_corner_m = 60;
  constexpr double most_share = 0.45;
  if (carries_on(before, after)) return {};
  const PathPoint in = before.at(before.length_m);
  const PathPoint out = after.at(0);
  const Vec2 gap = out.position - in.position;
  const Vec2 turn = unrotate(out.tangent, in.tangent);
  const double inside_m =
      turn.y > 0 ? std::max(in.left_m, out.left_m) : std::max(in.right_m, out.right_m);
  const double reach_m = least_m + inside_m * std::abs(turn.y) / std::max(1 + turn.x, 0.01);
  // How far beyond each road's end the two centre lines would cross.
  const double beyond_in_m = cross(gap, out.tangent) / turn.y;
  const double beyond_out_m = cross(in.tangent, gap) / turn.y;
  const bool cornered = std::abs(turn.y) > least_sine &&
                        std::abs(beyond_in_m) + std::abs(beyond_out_m) < farthest_corner_m;
  const auto trim_m = [&](const PathPiece& piece, double beyond_m) {
    return std::min(std::max(cornered ? reach_m - beyond_m : reach_m + 2 * length(gap), 1.0),
                    most_share * piece.length_m);
  };
  return {trim_m(before, beyond_in_m), trim_m(after, beyond_out_m)};
}

/// A cubic that is close to an arc.
std::vector<PathPoint> curve_between(const PathPiece& before, const PathPiece& after,
                                     const Trims& trims) {
  constexpr double step_m = 2;
  constexpr double step_rad = 0.15;
  const PathPoint from = before.at(before.length_m - trims.before_m);
  const PathPoint to = after.at(trims.after_m);
  const double chord_m = distance(from.position, to.position);
  const double angle = std::abs(heading_of(unrotate(to.tangent, from.tangent)));
  const double handle_m = chord_m / (3 * square(std::cos(angle / 4)));
  const Vec2 out = from.position + from.tangent * handle_m;
  const Vec2 in = to.position - to.tangent * handle_m;
  const int steps = static_cast<int>(std::ceil(std::max(chord_m / step_m, angle / step_rad)));
  std::vector<PathPoint> curve;
  for (int i = 1; i < steps; ++i) {
    const double t = 1.0 * i / steps;
    const Vec2 a = lerp(lerp(from.position, out, t), lerp(out, in, t), t);
    const Vec2 b = lerp(lerp(out, in, t), lerp(in, to.position, t), t);
    curve.push_back({lerp(a, b, t), unit(b - a), std::lerp(from.left_m, to.left_m, t),
                     std::lerp(from.right_m, to.right_m, t), t});
    narrow_to_the_roads(curve.back(), *before.path, *after.path);
  }
  return curve;
}

void drop_links_inside_junctions(std::vector<Link>& route, bool loop) {
  constexpr double short_m = 30;
  constexpr std::size_t most_in_a_row = 3;
  // One piece of a road is as good as another, so those that carry on are joined first.
  for (std::size_t i = route.size(); i-- > 1;) {
    Link& before = route[i - 1];
    if (before.side != Side::either || route[i].side != Side::either || before.branch != 0 ||
        route[i].branch != 0 || !carries_on(before.piece, route[i].piece))
      continue;
    before.piece.length_m += route[i].piece.length_m;
    before.span_m += route[i].span_m;
    route.erase(route.begin() + static_cast<std::ptrdiff_t>(i));
  }
  for (std::size_t first = loop ? 0 : 1; first < route.size(); ++first) {
    const std::size_t count = route.size();
    std::vector<Link> run{route[(first + count - 1) % count]};
    std::size_t dropped = 0;
    for (std::size_t end = first + 1;
         end <= std::min(first + most_in_a_row, loop ? count : count - 1) &&
         end - first + 2 <= count;
         ++end) {
      const Link& last = route[end - 1];
      if (last.piece.length_m > short_m || last.side != Side::either) break;
      run.resize(end - first, last);
      run.insert(run.end(), {last, route[end % count]});
      const PathPiece& before = run.front().piece;
      const PathPiece& after = run.back().piece;
      if (end == first + 1 && carries_on(before, last.piece) && carries_on(last.piece, after))
        break;
      const auto on_the_roads = [&](const PathPoint& point) {
        return is_well_inside(run, point.position);
      };
      if (std::ranges::all_of(curve_between(before, after, trims_between(before, after)),
                              on_the_roads))
        dropped = end - first;
    }
    const auto from = route.begin() + static_cast<std::ptrdiff_t>(first);
    route.erase(from, from + static_cast<std::ptrdiff_t>(dropped));
  }
}

}  // namespace wreckon::nav::course
