#include <fmt/format.h>

#include "check/inspection.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/nav/fields.hpp"
#include "wreckon/sim/world.hpp"

namespace wreckon::cli::check {
namespace {

Box body_at_spawn(const Inspection& inspection, const content::Spawn& spawn) {
  const std::vector<content::Chassis>& all = inspection.atlas->catalogue().chassis;
  const auto named =
      std::ranges::find(all, spawn.entry.loadout.chassis.value_or(""), &content::Chassis::name);
  return sim::body_of(named != all.end() ? *named : inspection.car, spawn.pose);
}

bool shut_out_of_the_race(const content::Map& map, Vec2 point) {
  return map.is_raced() && map.paths[*map.circuit].walls &&
         !content::is_on_a_road(map.paths, point);
}

/// The cross-section of the course at which a car there starts a race.
content::PathPoint start_on_course(const nav::Atlas& atlas, const Pose& pose) {
  return atlas.course().graph().at(
      atlas.course().locate(pose.position, 0, direction(pose.heading)).place);
}

bool faces_against_the_race(const nav::Atlas& atlas, const Pose& pose) {
  constexpr double most_angle = 0.75 * pi;
  if (!atlas.map().is_raced()) return false;
  return dot(direction(pose.heading), start_on_course(atlas, pose).tangent) < std::cos(most_angle);
}

/// On a map with no bounds, only the search that starts on the inside of a wall comes to an end.
bool no_way_between(const Inspection& inspection, Vec2 a, Vec2 b) {
  for (const Segment& trip : {Segment{a, b}, Segment{b, a}}) {
    const nav::WayQuery query{.from = trip.a,
                              .to = trip.b,
                              .radius_m = inspection.car.width_m / 2,
                              .reach_m = inspection.car.length_m};
    const nav::Verdict verdict = inspection.atlas->fields().whole_way(query).verdict;
    if (verdict != nav::Verdict::partial) return verdict == nav::Verdict::unreachable;
  }
  return false;
}

std::optional<std::string> obstruction(const Inspection& inspection, const std::vector<Box>& bodies,
                                       std::size_t spawn) {
  const content::Map& map = inspection.map();
  const Box& body = bodies[spawn];
  const auto& bounds = map.terrain.parts().bounds;
  if (bounds && !contains(*bounds, body.centre)) return "it is out of bounds";
  if (map.terrain.solid_at(body.centre)) return "it is inside an obstacle";
  if (map.terrain.blocks(body)) return "a car there would touch a wall or an obstacle";
  if (shut_out_of_the_race(map, body.centre)) return "it is outside the circuit's walls";
  for (std::size_t other = 0; other < spawn; ++other) {
    if (!overlaps(body, bodies[other])) continue;
    return fmt::format("a car there would overlap the one at spawns[{}], line {}", other,
                       inspection.origins.spawns[other].line());
  }
  return std::nullopt;
}

}  // namespace

void find_blocked_spawns(Inspection& inspection) {
  std::vector<Box> bodies;
  for (const content::Spawn& spawn : inspection.map().spawns) {
    bodies.push_back(body_at_spawn(inspection, spawn));
    const std::size_t index = bodies.size() - 1;
    if (const auto why = obstruction(inspection, bodies, index)) {
      inspection.report("blocked_spawn", inspection.origins.spawns[index], spawn.pose.position,
                        "the spawn is blocked: " + *why);
    }
  }
}

void find_cut_off_spawns(Inspection& inspection) {
  // Each failed search covers all the ground that can be reached.
  constexpr int most_reported = 8;
  const content::Map& map = inspection.map();
  const bool race = map.is_raced();
  std::optional<std::size_t> first;
  int reported = 0;
  for (std::size_t i = 0; i < map.spawns.size() && reported < most_reported; ++i) {
    const Pose& pose = map.spawns[i].pose;
    if (map.terrain.blocks(body_at_spawn(inspection, map.spawns[i])) ||
        shut_out_of_the_race(map, pose.position))
      continue;
    if (!first) first = i;
    const Vec2 goal =
        race ? start_on_course(*inspection.atlas, pose).position : map.spawns[*first].pose.position;
    if (!no_way_between(inspection, pose.position, goal)) continue;
    ++reported;
    inspection.report(
        "cut_off_spawn", inspection.origins.spawns[i], pose.position,
        race ? "a car from this spawn cannot reach the course"
             : fmt::format("this spawn and spawns[{}] cannot reach each other", *first));
  }
}

void find_odd_headings(Inspection& inspection) {
  const content::Map& map = inspection.map();
  for (std::size_t i = 0; i < map.spawns.size(); ++i) {
    const content::JsonField given = inspection.origins.spawns[i]["heading"];
    if (!given.is(content::Json::Kind::number)) continue;
    const double typed = given.value().number;
    const Pose& pose = map.spawns[i].pose;
    if (std::abs(typed) > 2 * pi && typed == std::round(typed)) {
      inspection.report(
          "odd_heading", given, pose.position,
          fmt::format("the heading looks like degrees; in radians, {} degrees is {:.4f}", typed,
                      typed * pi / 180));
    } else if (faces_against_the_race(*inspection.atlas, pose)) {
      inspection.report(
          "odd_heading", given, pose.position,
          "the spawn faces against the race, which follows the order of the waypoints");
    }
  }
}

void find_blocked_stops(Inspection& inspection) {
  const content::Map& map = inspection.map();
  // A station may be drawn on its building, if a car can come within its radius.
  const auto check = [&](const content::JsonField& where, Vec2 centre, double radius_m) {
    constexpr int bearings = 32;
    bool open = !map.terrain.solid_at(centre);
    for (int i = 0; i < bearings && !open; ++i) {
      const double bearing = 2 * pi * i / bearings;
      const Pose pose{centre + direction(bearing) * radius_m, bearing + pi / 2};
      open = !map.terrain.blocks(sim::body_of(inspection.car, pose));
    }
    if (!open)
      inspection.report("blocked_stop", where, centre, "no car can come within its radius");
  };
  const std::vector<content::JsonField> stations = inspection.root["stations"].items();
  for (std::size_t i = 0; i < map.stations.size(); ++i) {
    check(stations[i], map.stations[i].stop, map.stations[i].radius_m);
  }
  if (const auto& goal = map.wilderness.destination) {
    check(inspection.root["wilderness"]["destination"], goal->position, goal->radius_m);
  }
}

void find_blocked_zones(Inspection& inspection) {
  const content::Map& map = inspection.map();
  const auto is_open = [&](Vec2 point) { return !map.terrain.solid_at(point); };
  const auto spawn = std::ranges::find_if(
      map.spawns, [&](const content::Spawn& each) { return is_open(each.pose.position); });
  for (const content::JsonField& field : inspection.root["zones"].members()) {
    const content::Zone* zone = map.zone_named(field.key());
    if (zone == nullptr || inspection.full()) continue;
    // A zone may be drawn round a building.
    std::vector<Vec2> points{zone->centre};
    for (const Vec2 vertex : zone->polygon) points.push_back(lerp(zone->centre, vertex, 0.9));
    const auto open = std::ranges::find_if(points, is_open);
    if (open == points.end()) {
      inspection.report("blocked_zone", field, zone->centre,
                        "the zone is inside an obstacle, or out of bounds");
    } else if (spawn != map.spawns.end() &&
               no_way_between(inspection, spawn->pose.position, *open)) {
      inspection.report("blocked_zone", field, *open, "no way leads to the zone from the spawns");
    }
  }
}

}  // namespace wreckon::cli::check
