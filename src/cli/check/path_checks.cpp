#include <fmt/format.h>

#include <map>

#include "check/inspection.hpp"
#include "wreckon/nav/passage.hpp"

namespace wreckon::cli::check {
namespace {

using content::Path;
using content::PathPoint;

/// Calls `visit(path's index, from, to)` for each step of each centre line.
template <class Visit>
void for_each_step(const Inspection& inspection, Visit visit) {
  const std::vector<Path>& paths = inspection.map().paths;
  for (std::size_t path = 0; path < paths.size(); ++path) {
    const std::vector<PathPoint>& centre = paths[path].centre;
    const std::size_t steps = centre.size() - (paths[path].loop ? 0 : 1);
    for (std::size_t i = 0; i < steps && !inspection.full(); ++i) {
      visit(path, centre[i], centre[(i + 1) % centre.size()]);
    }
  }
}

/// The first point of the step that is inside something solid.
std::optional<Vec2> first_solid(const content::Terrain& terrain, const Segment& step) {
  constexpr double just_inside_m = 0.005;
  const Vec2 nudge = unit(step.b - step.a) * just_inside_m;
  if (terrain.solid_at(step.a + nudge)) return step.a + nudge;
  const auto hit = terrain.raycast({step.a + nudge, step.b - nudge});
  if (!hit) return std::nullopt;
  const Vec2 beyond = lerp(step.a + nudge, step.b - nudge, *hit) + nudge;
  return terrain.solid_at(beyond) ? std::optional(beyond) : std::nullopt;
}

std::string what_stands_at(const Inspection& inspection, Vec2 point) {
  const content::Map& map = inspection.map();
  for (std::size_t i = 0; i < map.obstacles.size(); ++i) {
    const Polygon& polygon = map.obstacles[i].polygon;
    if (!contains(polygon, point - map.terrain.shift_toward(bounds_of(polygon).centre(), point)))
      continue;
    if (i >= inspection.origins.obstacles.size())
      return "through an obstacle made of blocked cells";
    const content::Problem place = inspection.origins.obstacles[i].problem("");
    return fmt::format("through an obstacle ({}, line {})", place.where, place.line);
  }
  return "out of bounds";
}

/// The room from wall to wall across the road here, looking `reach_m` to each side.
double room_across(const content::Terrain& terrain, const PathPoint& point, double reach_m) {
  const auto room = [&](double side_m) {
    return reach_m * terrain.raycast({point.position, point.beside(side_m)}).value_or(1);
  };
  return room(reach_m) + room(-reach_m);
}

/// The road that a car needs for a corner of `angle`, whose inner edge has `inner_radius_m`: it
/// comes in by the outer edge, and turns at full lock with its side just clear of the apex.
double width_to_turn_m(const content::Chassis& car, double angle, double inner_radius_m) {
  const double inside_m = car.turn_radius_m - car.width_m / 2;
  const double outside_m =
      length({car.turn_radius_m + car.width_m / 2, (car.length_m + car.wheelbase_m) / 2});
  if (inner_radius_m >= inside_m) return 0;
  return outside_m - inner_radius_m -
         (inside_m - inner_radius_m) * std::cos(std::min(angle, pi) / 2);
}

/// The middle of a corner that starts at this point and is too tight, if there is one.
std::optional<PathPoint> tight_corner_from(const Path& path, std::size_t first,
                                           const content::Chassis& car) {
  constexpr double least_corner = pi / 3;
  const std::size_t count = path.centre.size();
  const double longest_m = pi * (car.turn_radius_m + car.length_m);
  double angle = 0;
  double along_m = 0;
  for (std::size_t i = first; i + 1 < (path.loop ? first + count : count); ++i) {
    const PathPoint& from = path.centre[i % count];
    const PathPoint& to = path.centre[(i + 1) % count];
    angle += heading_of(unrotate(to.tangent, from.tangent));
    along_m += distance(from.position, to.position);
    if (along_m > longest_m) break;
    if (std::abs(angle) < least_corner) continue;
    const PathPoint apex = path.at(path.centre[first].distance_m + along_m / 2);
    const double inner_radius_m =
        along_m / std::abs(angle) - (angle > 0 ? apex.left_m : apex.right_m);
    if (width_to_turn_m(car, std::abs(angle), inner_radius_m) > apex.left_m + apex.right_m)
      return apex;
  }
  return std::nullopt;
}

}  // namespace

void find_paths_through_obstacles(Inspection& inspection) {
  const nav::PassageFinder finder(inspection.map());
  std::map<std::size_t, nav::Passage> passages;
  const auto can_be_passed = [&](std::size_t index, double at_m) {
    const Path& path = inspection.map().paths[index];
    const auto [known, fresh] = passages.try_emplace(index);
    if (fresh) known->second = finder.along({&path, 0, path.length_m}, inspection.car.width_m);
    // The centre line may be inside an obstacle some way before that shuts the road.
    constexpr double near_m = 30;
    return std::ranges::none_of(known->second.blockages, [&](const nav::RoadStretch& blockage) {
      return at_m > blockage.first_m - near_m && at_m < blockage.last_m + near_m;
    });
  };
  const PathPoint* blocked_up_to = nullptr;
  for_each_step(inspection, [&](std::size_t path, const PathPoint& from, const PathPoint& to) {
    const auto at = first_solid(inspection.map().terrain, {from.position, to.position});
    if (!at) return;
    const bool still_inside = std::exchange(blocked_up_to, &to) == &from &&
                              inspection.map().terrain.solid_at(from.position);
    if (still_inside || can_be_passed(path, from.distance_m)) return;
    inspection.report("path_blocked", inspection.waypoint_near(path, *at), *at,
                      "the path runs " + what_stands_at(inspection, *at));
  });
}

void find_narrow_roads(Inspection& inspection) {
  constexpr double sample_m = 0.1;
  const content::Terrain& terrain = inspection.map().terrain;
  const double car_m = inspection.car.width_m;
  const PathPoint* narrow_up_to = nullptr;
  for_each_step(inspection, [&](std::size_t index, const PathPoint& from, const PathPoint& to) {
    const Segment step{from.position, to.position};
    const bool wide = std::min(from.left_m + from.right_m, to.left_m + to.right_m) >= car_m;
    if (wide &&
        !terrain.any_wall_in(bounds_of(step).grown(car_m), [](const auto&) { return true; }))
      return;
    if (first_solid(terrain, step)) return;

    const Path& path = inspection.map().paths[index];
    const int samples = static_cast<int>(std::ceil(distance(step.a, step.b) / sample_m));
    double least_m = car_m;
    Vec2 at;
    for (int i = 0; i <= samples; ++i) {
      const PathPoint point = path.at(from.distance_m + distance(step.a, step.b) * i / samples);
      // An end may lie in the line of a junction's wall.
      if (!path.loop && std::min(point.distance_m, path.length_m - point.distance_m) < sample_m)
        continue;
      const double room_m =
          std::min(point.left_m + point.right_m, room_across(terrain, point, car_m));
      if (room_m < least_m) std::tie(least_m, at) = std::pair(room_m, point.position);
    }
    if (least_m == car_m || std::exchange(narrow_up_to, &to) == &from) return;
    inspection.report(
        "narrow_gap", inspection.waypoint_near(index, at), at,
        fmt::format("the path has a gap of {:.2f} m, narrower than a car ({} m)", least_m, car_m));
  });
}

void find_tight_corners(Inspection& inspection) {
  constexpr double same_corner_m = 15;
  const std::vector<Path>& paths = inspection.map().paths;
  for (std::size_t path = 0; path < paths.size(); ++path) {
    for (std::size_t i = 0; i < paths[path].centre.size() && !inspection.full(); ++i) {
      const auto apex = tight_corner_from(paths[path], i, inspection.car);
      if (!apex || inspection.reported_near("tight_corner", apex->position, same_corner_m))
        continue;
      inspection.report(
          "tight_corner", inspection.waypoint_near(path, apex->position), apex->position,
          fmt::format("the corner is tighter than a car can turn (its radius is {} m at "
                      "full lock); widen the road or ease the corner",
                      inspection.car.turn_radius_m));
    }
  }
}

void find_unknown_tyres(Inspection& inspection) {
  std::vector<std::string> known;
  for (const content::Tyres& tyres : inspection.atlas->catalogue().tyres)
    known.push_back(tyres.name);
  const std::vector<Path>& paths = inspection.map().paths;
  for (std::size_t path = 0; path < paths.size(); ++path) {
    for (const content::Waypoint& waypoint : paths[path].waypoints) {
      for (const content::TyreHint& hint : waypoint.hints) {
        if (hint.tyres.empty() || std::ranges::count(known, hint.tyres) > 0 || inspection.full())
          continue;
        inspection.report("unknown_tyres", inspection.waypoint_near(path, waypoint.position),
                          waypoint.position,
                          "a hint is for " + content::unknown_name("tyres", hint.tyres, known));
      }
    }
  }
}

}  // namespace wreckon::cli::check
