#include "wreckon/content/path.hpp"

namespace wreckon::content {
namespace {

// Points are numbered on past the end of a loop, into a second lap, so a stretch is a plain range.
const PathPoint& nth_point(const Path& path, std::size_t n) {
  while (n >= path.centre.size()) n -= path.centre.size();
  return path.centre[n];
}

double nth_distance(const Path& path, std::size_t n) {
  double laps_m = 0;
  for (; n >= path.centre.size(); n -= path.centre.size()) laps_m += path.length_m;
  return laps_m + path.centre[n].distance_m;
}

std::size_t steps_in(const Path& path) { return path.centre.size() - (path.loop ? 0 : 1); }

double on_path(const Path& path, double distance_m) {
  if (distance_m >= 0 && distance_m < path.length_m) return distance_m;
  if (!path.loop) return distance_m > 0 ? path.length_m : 0;
  const double wrapped = distance_m - std::floor(distance_m / path.length_m) * path.length_m;
  return wrapped > 0 && wrapped < path.length_m ? wrapped : 0;
}

/// The point that begins the step holding `distance_m`, which is on the path.
std::size_t step_at(const Path& path, double distance_m) {
  const std::size_t shares = path.milestones.size();
  const auto share = static_cast<std::size_t>(distance_m / path.length_m * shares);
  std::size_t step = path.milestones[std::min(share, shares - 1)];
  const std::size_t last = steps_in(path) - 1;
  while (step < last && path.centre[step + 1].distance_m <= distance_m) ++step;
  return step;
}

/// Branch and bound over stretches of the centre line. No part of a stretch is nearer than half of
/// what is left of its ends' distances once its length is taken off, so it needs no index.
class NearestPlace {
 public:
  NearestPlace(const Path& path, Vec2 point, double from_m, double to_m)
      : path_(path), point_(point), from_m_(from_m), to_m_(to_m) {}

  PathPlace between(std::size_t first, std::size_t last) {
    search(end_at(first), end_at(last));
    return {on_path(path_, best_.distance_m), best_.offset_m};
  }

 private:
  struct End {
    std::size_t n;
    double along_m;
    double away_m;
  };

  End end_at(std::size_t n) const {
    return {n, nth_distance(path_, n), distance(nth_point(path_, n).position, point_)};
  }

  static double least_away_m(const End& a, const End& b) {
    return (a.away_m + b.away_m - (b.along_m - a.along_m)) / 2;
  }

  void search(const End& a, const End& b) {
    if (least_away_m(a, b) >= std::abs(best_.offset_m)) return;
    if (b.n - a.n == 1) return try_step(a, b);
    const End middle = end_at((a.n + b.n) / 2);
    if (least_away_m(a, middle) <= least_away_m(middle, b)) {
      search(a, middle);
      search(middle, b);
    } else {
      search(middle, b);
      search(a, middle);
    }
  }

  void try_step(const End& a, const End& b) {
    const PathPoint& start = nth_point(path_, a.n);
    const PathPoint& end = nth_point(path_, b.n);
    const double size_m = b.along_m - a.along_m;
    const double free_m = size_m * nearest_fraction({start.position, end.position}, point_);
    const double along_m = std::clamp(a.along_m + free_m, from_m_, to_m_);
    const double t = (along_m - a.along_m) / size_m;
    const Vec2 apart = point_ - lerp(start.position, end.position, t);
    if (length_squared(apart) >= square(best_.offset_m)) return;
    best_ = {along_m,
             std::copysign(length(apart), cross(lerp(start.tangent, end.tangent, t), apart))};
  }

  const Path& path_;
  Vec2 point_;
  double from_m_;
  double to_m_;
  PathPlace best_{0, infinity};
};

}  // namespace

void set_milestones(Path& path) {
  const std::size_t count = path.centre.size();
  path.milestones.clear();
  std::uint32_t point = 0;
  for (std::size_t share = 0; share < count; ++share) {
    const double start_m = path.length_m * share / count;
    while (point + 1 < count && path.centre[point + 1].distance_m < start_m) ++point;
    path.milestones.push_back(point);
  }
}

PathPoint Path::at(double distance_m) const {
  const double along_m = on_path(*this, distance_m);
  const std::size_t step = step_at(*this, along_m);
  const PathPoint& a = centre[step];
  const PathPoint& b = nth_point(*this, step + 1);
  const double t = (along_m - a.distance_m) / (nth_distance(*this, step + 1) - a.distance_m);
  return {lerp(a.position, b.position, t), unit(lerp(a.tangent, b.tangent, t)),
          a.left_m + (b.left_m - a.left_m) * t, a.right_m + (b.right_m - a.right_m) * t, along_m};
}

PathPlace Path::locate(Vec2 point) const {
  return NearestPlace(*this, point, 0, length_m).between(0, steps_in(*this));
}

PathPlace Path::locate(Vec2 point, double near_m, double window_m) const {
  if (loop && 2 * window_m >= length_m) return locate(point);
  const double from_m = on_path(*this, near_m - window_m);
  const double to_m =
      std::max(from_m, loop ? from_m + 2 * window_m : on_path(*this, near_m + window_m));
  const std::size_t last =
      to_m > length_m ? centre.size() + step_at(*this, to_m - length_m) : step_at(*this, to_m);
  return NearestPlace(*this, point, from_m, to_m).between(step_at(*this, from_m), last + 1);
}

bool is_on_a_road(std::span<const Path> paths, Vec2 point) {
  return std::ranges::any_of(paths, [&](const Path& path) {
    const PathPlace place = path.locate(point);
    const PathPoint road = path.at(place.distance_m);
    return place.offset_m <= road.left_m && -place.offset_m <= road.right_m;
  });
}

}  // namespace wreckon::content
