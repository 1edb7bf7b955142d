#include "path_reader.hpp"

#include <fmt/format.h>

#include <map>

#include "geometry/centre_line.hpp"
#include "geometry/outlines.hpp"
#include "limits.hpp"

namespace wreckon::content {
namespace {

constexpr double default_road_width_m = 10;

/// A hint is one number for all tyres, or an object of numbers by tyre name.
void read_hint(const JsonField& field, std::optional<double> TyreHint::* wish, double low,
               double high, std::vector<TyreHint>& hints) {
  constexpr std::size_t most_tyres = 64;
  const auto set = [&](const std::string& tyres, const JsonField& value) {
    auto hint = std::ranges::find(hints, tyres, &TyreHint::tyres);
    if (hint == hints.end()) hint = hints.insert(hint, {tyres});
    (*hint).*wish = value.number(low, high);
  };
  if (field.is(Json::Kind::object)) {
    for (const JsonField& member : field.members(most_tyres)) set(member.key(), member);
  } else if (field) {
    set("", field);
  }
}

Waypoint read_waypoint(const JsonField& field, double path_width_m) {
  Waypoint waypoint{field.point(), path_width_m / 2, path_width_m / 2};
  if (!field.is(Json::Kind::object)) return waypoint;

  const double half_m = field["width"].number_or(path_width_m, narrowest_road_m, widest_road_m) / 2;
  waypoint.left_m = field["left"].number_or(half_m, 0, widest_road_m / 2);
  waypoint.right_m = field["right"].number_or(half_m, 0, widest_road_m / 2);
  if (waypoint.left_m + waypoint.right_m < narrowest_road_m) {
    field.complain(fmt::format("the road is {:.2f} m wide here, too narrow for any car",
                               waypoint.left_m + waypoint.right_m));
    waypoint.left_m = waypoint.right_m = half_m;
  }
  read_hint(field["speed"], &TyreHint::speed, 1, 200, waypoint.hints);
  read_hint(field["offset"], &TyreHint::offset_m, -waypoint.right_m, waypoint.left_m,
            waypoint.hints);
  waypoint.meta = field["meta"].meta();
  return waypoint;
}

std::vector<Waypoint> read_waypoints(const JsonField& list, double width_m, bool loop) {
  const auto same_place = [](const Waypoint& a, const Waypoint& b) {
    return distance(a.position, b.position) < min_waypoint_gap_m;
  };
  // A repeated point is often typed again only to give it a hint.
  const auto absorb = [](Waypoint& kept, Waypoint& repeat) {
    if (kept.hints.empty()) kept.hints = std::move(repeat.hints);
    if (kept.meta.empty()) kept.meta = std::move(repeat.meta);
  };
  std::vector<Waypoint> waypoints;
  std::size_t written = 0;
  for (const JsonField& item : list.items(most_waypoints)) {
    Waypoint waypoint = read_waypoint(item, width_m);
    waypoint.number = written++;
    if (!waypoints.empty() && same_place(waypoints.back(), waypoint)) {
      absorb(waypoints.back(), waypoint);
    } else {
      waypoints.push_back(std::move(waypoint));
    }
  }
  while (loop && waypoints.size() > 1 && same_place(waypoints.back(), waypoints.front())) {
    absorb(waypoints.front(), waypoints.back());
    waypoints.pop_back();
  }
  return waypoints;
}

std::vector<Vec2> positions_of(const std::vector<Waypoint>& waypoints) {
  std::vector<Vec2> positions(waypoints.size());
  std::ranges::transform(waypoints, positions.begin(), &Waypoint::position);
  return positions;
}

double length_through(const std::vector<Vec2>& points, bool loop) {
  double length_m = loop ? distance(points.back(), points.front()) : 0;
  for (std::size_t i = 1; i < points.size(); ++i) length_m += distance(points[i - 1], points[i]);
  return length_m;
}

/// Why no road can be made of these waypoints, if none can.
std::optional<std::string> unsound(const Path& path, double road_left_m) {
  constexpr double shortest_path_m = 1;
  if (path.waypoints.size() < (path.loop ? 3U : 2U)) {
    return path.loop ? "a loop needs at least 3 different waypoints"
                     : "a path needs at least 2 different waypoints";
  }
  const std::vector<Vec2> points = positions_of(path.waypoints);
  if (path.loop && in_one_line(points, min_waypoint_gap_m))
    return "a loop's waypoints cannot all lie in one line";
  const double length_m = length_through(points, path.loop);
  if (length_m < shortest_path_m) return "the path is under a metre long";
  if (length_m <= road_left_m) return std::nullopt;
  return fmt::format(
      "this path is {:.0f} km long, and a map may have {} km of road in all; look "
      "for a mistyped coordinate",
      length_m / 1000, most_road_m / 1000);
}

/// How much road lies in each square of the map.
class RoadHeaps {
 public:
  /// A place where `path` takes a square over the limit, if it does.
  std::optional<Vec2> add(const Path& path) {
    double counted_m = 0;
    for (const PathPoint& point : path.centre) {
      const Vec2 square = point.position / heap_square_m;
      double& road_m = road_m_[{std::floor(square.x), std::floor(square.y)}];
      road_m += point.distance_m - std::exchange(counted_m, point.distance_m);
      if (road_m > most_road_in_a_square_m) return point.position;
    }
    return std::nullopt;
  }

 private:
  std::map<std::pair<double, double>, double> road_m_;
};

}  // namespace

void read_paths(const JsonField& object, Heaps heaps, DraftMap& draft) {
  double road_left_m = most_road_m;
  std::size_t cross_sections = 0;
  RoadHeaps road_so_far;
  for (const JsonField& field : object.members(most_paths)) {
    if (field.key().size() > most_name_bytes) {
      field.complain(fmt::format("a name has at most {} bytes", most_name_bytes));
    }
    Path path{.name = field.key(),
              .loop = field["loop"].boolean_or(false),
              .walls = field["walls"].boolean_or(false),
              .closed = field["closed"].boolean_or(false),
              .surface = field["surface"].choice_or(Surface::tarmac),
              .meta = field["meta"].meta()};
    const bool smooth = field["smooth"].boolean_or(false);
    const double width_m =
        field["width"].number_or(default_road_width_m, narrowest_road_m, widest_road_m);
    const JsonField list = field["waypoints"];
    if (!list.expect(Json::Kind::array, "an array of points")) continue;
    path.waypoints = read_waypoints(list, width_m, path.loop);
    if (const auto reason = unsound(path, road_left_m)) {
      std::vector<Vec2> written;
      for (const JsonField& item : list.items(most_waypoints)) written.push_back(item.point());
      list.complain(look_like_degrees(written) ? std::string(degrees_advice) : *reason);
      continue;
    }
    trace_centre_line(path, smooth);
    road_left_m -= path.length_m;
    cross_sections += path.centre.size();
    if (cross_sections > most_cross_sections) {
      list.complain(
          fmt::format("with their corners rounded, the map's paths have more than {} points",
                      most_cross_sections));
      return;
    }
    if (const auto heap = heaps == Heaps::refused ? road_so_far.add(path) : std::nullopt) {
      list.complain(fmt::format(
          "near ({:.0f}, {:.0f}), over {} km of road lies in one square of {} m; look for paths "
          "or laps that are drawn over each other",
          heap->x, heap->y, most_road_in_a_square_m / 1000, heap_square_m));
      return;
    }
    draft.map.paths.push_back(std::move(path));
    draft.origins.paths.push_back(field);
  }
}

}  // namespace wreckon::content
