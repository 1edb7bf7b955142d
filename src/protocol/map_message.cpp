#include "json_writer.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/protocol/messages.hpp"
#include "wreckon/protocol/recorder.hpp"

namespace wreckon::protocol {
namespace drawing {

using wire::Hundredths;
using wire::Point;
using wire::Points;
using Meta = std::optional<wire::Verbatim>;
using Rectangle = std::array<Hundredths, 4>;

/// Only a waypoint that has `meta` is sent.
struct Marker {
  Point at;
  Meta meta;
};
BOOST_DESCRIBE_STRUCT(Marker, (), (at, meta))

struct Road {
  std::string_view name;
  bool loop = false;
  bool circuit = false;
  std::optional<bool> closed;
  content::Surface surface = content::Surface::tarmac;
  Points centre;
  Points left;
  Points right;
  std::vector<Marker> markers;
  Meta meta;
};
BOOST_DESCRIBE_STRUCT(Road, (),
                      (name, loop, circuit, closed, surface, centre, left, right, markers, meta))

struct Gate {
  Point at;
  Point left;
  Point right;
};
BOOST_DESCRIBE_STRUCT(Gate, (), (at, left, right))

struct Checkpoint {
  Hundredths distance_m;
  std::vector<Gate> gates;
  Meta meta;
};
BOOST_DESCRIBE_STRUCT(Checkpoint, (), (distance_m, gates, meta))

struct Area {
  Points polygon;
  std::optional<content::Surface> surface;
  std::optional<bool> under_roads;
  Meta meta;
};
BOOST_DESCRIBE_STRUCT(Area, (), (polygon, surface, under_roads, meta))

struct Spawn {
  Hundredths x;
  Hundredths y;
  wire::Thousandths heading;
  Meta meta;
};
BOOST_DESCRIBE_STRUCT(Spawn, (), (x, y, heading, meta))

struct Station {
  std::string_view name;
  Point stop;
  Hundredths radius;
  int turns = 0;
  std::vector<content::Service> offers;
  Meta meta;
};
BOOST_DESCRIBE_STRUCT(Station, (), (name, stop, radius, turns, offers, meta))

struct Zone {
  std::string_view name;
  Points polygon;
  Point centre;
  Meta meta;
};
BOOST_DESCRIBE_STRUCT(Zone, (), (name, polygon, centre, meta))

struct Destination {
  Point at;
  Hundredths radius;
};
BOOST_DESCRIBE_STRUCT(Destination, (), (at, radius))

struct Map {
  static constexpr std::string_view type = "map";
  int format = recording_format;
  std::string_view name;
  std::string_view version;
  game::Mode mode;
  Meta meta;
  Rectangle extent;
  std::optional<Rectangle> bounds;
  std::optional<Point> repeat;
  content::Surface ground = content::Surface::tarmac;
  std::vector<Road> roads;
  std::vector<Area> surfaces;
  std::vector<Area> obstacles;
  std::vector<Points> walls;
  std::optional<Points> finish;
  std::vector<Checkpoint> checkpoints;
  std::vector<Spawn> spawns;
  std::vector<Station> stations;
  std::vector<Zone> zones;
  std::optional<Destination> destination;
};
BOOST_DESCRIBE_STRUCT(Map, (),
                      (format, name, version, mode, meta, extent, bounds, repeat, ground, roads,
                       surfaces, obstacles, walls, finish, checkpoints, spawns, stations, zones,
                       destination))

namespace {

Meta meta_of(const std::string& json) { return json.empty() ? Meta() : wire::Verbatim{json}; }

Rectangle rectangle_of(const Aabb& area) {
  return {area.low.x, area.low.y, area.high.x, area.high.y};
}

Point centre_of(const content::PathPoint& at) { return wire::point(at.position); }
Point left_edge(const content::PathPoint& at) { return wire::point(at.beside(at.left_m)); }
Point right_edge(const content::PathPoint& at) { return wire::point(at.beside(-at.right_m)); }

std::vector<Marker> markers_of(const content::Path& path) {
  std::vector<Marker> markers;
  for (const content::Waypoint& waypoint : path.waypoints) {
    if (waypoint.meta.empty()) continue;
    markers.push_back({wire::point(waypoint.position), meta_of(waypoint.meta)});
  }
  return markers;
}

Road road_of(const content::Path& path) {
  return {.name = path.name,
          .loop = path.loop,
          .closed = path.closed ? std::optional(true) : std::nullopt,
          .surface = path.surface,
          .centre = wire::each(path.centre, centre_of),
          .left = wire::each(path.centre, left_edge),
          .right = wire::each(path.centre, right_edge),
          .markers = markers_of(path),
          .meta = meta_of(path.meta)};
}

Area surface_of(const content::SurfaceArea& area) {
  return {wire::points(area.patch.polygon), area.patch.surface, area.under_roads,
          meta_of(area.meta)};
}

Area obstacle_of(const content::Obstacle& obstacle) {
  return {.polygon = wire::points(obstacle.polygon), .meta = meta_of(obstacle.meta)};
}

Spawn spawn_of(const content::Spawn& spawn) {
  return {spawn.pose.position.x, spawn.pose.position.y, spawn.pose.heading, meta_of(spawn.meta)};
}

Station station_of(const content::Station& station) {
  Station shown{.name = station.name,
                .stop = wire::point(station.stop),
                .radius = station.radius_m,
                .turns = station.turns,
                .meta = meta_of(station.meta)};
  for (std::size_t i = 0; i < count_of<content::Service>; ++i) {
    if (station.offers.values[i] > 0) shown.offers.push_back(static_cast<content::Service>(i));
  }
  return shown;
}

Zone zone_of(const content::Zone& zone) {
  return {zone.name, wire::points(zone.polygon), wire::point(zone.centre), meta_of(zone.meta)};
}

Gate gate_of(const nav::Gate& gate) {
  return {wire::point(gate.centre), wire::point(gate.line.a), wire::point(gate.line.b)};
}

Checkpoint checkpoint_of(const nav::Checkpoint& checkpoint) {
  return {checkpoint.distance_m, wire::each(checkpoint.gates, gate_of), meta_of(checkpoint.meta)};
}

Map map_of(const nav::Atlas& atlas) {
  const content::Map& map = atlas.map();
  const content::Terrain::Parts& terrain = map.terrain.parts();
  Map shown{.name = map.name,
            .version = map.version,
            .mode = map.mode,
            .meta = meta_of(map.meta),
            .extent = rectangle_of(map.extent),
            .ground = terrain.ground,
            .roads = wire::each(map.paths, road_of),
            .surfaces = wire::each(map.surfaces, surface_of),
            .obstacles = wire::each(map.obstacles, obstacle_of),
            .walls = wire::each(map.road_walls, wire::points),
            .checkpoints = wire::each(atlas.course().checkpoints(), checkpoint_of),
            .spawns = wire::each(map.spawns, spawn_of),
            .stations = wire::each(map.stations, station_of),
            .zones = wire::each(map.zones, zone_of)};
  if (terrain.bounds) shown.bounds = rectangle_of(*terrain.bounds);
  if (terrain.repeat) shown.repeat = wire::point(*terrain.repeat);
  if (map.circuit) shown.roads[*map.circuit].circuit = true;
  if (map.is_drawn_for_racing()) {
    const nav::Course& course = atlas.course();
    const content::PathPoint line =
        course.graph().at(course.checkpoints().back().gates.front().place);
    shown.finish = Points{left_edge(line), right_edge(line)};
  }
  if (const auto& destination = map.wilderness.destination) {
    shown.destination = {wire::point(destination->position), destination->radius_m};
  }
  return shown;
}

}  // namespace
}  // namespace drawing

std::string write_map(const nav::Atlas& atlas, const RequestId& id) {
  return message_of(drawing::map_of(atlas), id);
}

}  // namespace wreckon::protocol
