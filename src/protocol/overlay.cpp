#include "json_writer.hpp"
#include "orders.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/nav/fields.hpp"
#include "wreckon/nav/flow_field.hpp"
#include "wreckon/nav/racing_line.hpp"
#include "wreckon/nav/road_graph.hpp"
#include "wreckon/protocol/messages.hpp"

namespace wreckon::protocol {
namespace overlay {

using wire::Points;

struct Path {
  std::string_view name;
  Points waypoints;
  std::vector<std::size_t> numbers;
};
BOOST_DESCRIBE_STRUCT(Path, (), (name, waypoints, numbers))

struct RacingLine {
  Points points;
  std::vector<wire::Tenths> speeds;
};
BOOST_DESCRIBE_STRUCT(RacingLine, (), (points, speeds))

struct Junction {
  wire::Point at;
  std::size_t exits = 0;
};
BOOST_DESCRIBE_STRUCT(Junction, (), (at, exits))

struct ChokePoint {
  wire::Point at;
  wire::Tenths width;
};
BOOST_DESCRIBE_STRUCT(ChokePoint, (), (at, width))

/// Fields go row by row, from the lowest y.
struct Grid {
  wire::Point origin;
  double cell = 1;
  int columns = 0;
  int rows = 0;
  std::vector<wire::Tenths> clearance;
  std::optional<std::vector<wire::Tenths>> flow;  ///< metres to the goal, or `no_way`
};
BOOST_DESCRIBE_STRUCT(Grid, (), (origin, cell, columns, rows, clearance, flow))

struct Overlay {
  static constexpr std::string_view type = "overlay";
  std::string_view version;
  std::vector<Path> paths;
  std::optional<RacingLine> racing_line;
  std::vector<Points> roads;
  std::vector<Junction> junctions;
  std::vector<ChokePoint> choke_points;
  Grid grid;
};
BOOST_DESCRIBE_STRUCT(Overlay, (),
                      (version, paths, racing_line, roads, junctions, choke_points, grid))

struct Driver {
  std::string_view decision;
  std::string_view why;
  std::span<const std::string> saw;
  std::vector<wire::Placing> look_ahead;
  wire::Thousandths steer;
  wire::Thousandths throttle;
  std::vector<wire::Shot> fire;
};
BOOST_DESCRIBE_STRUCT(Driver, (), (decision, why, saw, look_ahead, steer, throttle, fire))

struct Decisions {
  static constexpr std::string_view type = "decisions";
  int turn = 0;
  wire::Keyed<Driver> drivers;
};
BOOST_DESCRIBE_STRUCT(Decisions, (), (turn, drivers))

namespace {

constexpr int most_cells_a_side = 128;
constexpr double car_radius_m = 1;
constexpr double no_way = -1;

Path path_of(const content::Path& path) {
  return {
      path.name,
      wire::each(path.waypoints,
                 [](const content::Waypoint& waypoint) { return wire::point(waypoint.position); }),
      wire::each(path.waypoints,
                 [](const content::Waypoint& waypoint) { return waypoint.number; })};
}

std::optional<RacingLine> racing_line_of(const nav::Atlas& atlas) {
  if (!atlas.map().is_drawn_for_racing()) return std::nullopt;
  const content::Catalogue& catalogue = atlas.catalogue();
  const content::Index chassis = catalogue.default_chassis;
  const content::Index tyres = catalogue.tyres_named(catalogue.chassis[chassis].stock_tyres);
  RacingLine shown;
  for (const nav::LinePoint& at :
       atlas.course().main_lines().lanes(chassis, tyres).fastest.points) {
    shown.points.push_back(wire::point(at.position));
    shown.speeds.emplace_back(at.speed);
  }
  return shown;
}

Points line_of(const nav::Road& road) {
  return wire::each(road.line.centre, [](const auto& at) { return wire::point(at.position); });
}
Junction junction_of(const nav::Junction& at) {
  return {wire::point(at.position), at.exits.size()};
}
ChokePoint choke_point_of(const nav::ChokePoint& at) {
  return {wire::point(at.position), at.width_m};
}

/// Cells are whole metres, and lie on multiples of their size so that they hold still in a pan.
nav::Frame frame_over(const Aabb& area) {
  const double longer_m = std::max(area.size().x, area.size().y);
  const double cell_m = std::max(1.0, std::ceil(longer_m / (most_cells_a_side - 2)));
  const Vec2 origin =
      Vec2{std::floor(area.low.x / cell_m), std::floor(area.low.y / cell_m)} * cell_m;
  const Vec2 cells = (area.high - origin) / cell_m;
  return {origin, cell_m, static_cast<int>(cells.x) + 1, static_cast<int>(cells.y) + 1};
}

template <class Measure>
std::vector<wire::Tenths> over_cells(const nav::Frame& frame, Measure measure) {
  std::vector<wire::Tenths> field;
  field.reserve(frame.cells());
  for (int row = 0; row < frame.rows; ++row) {
    for (int column = 0; column < frame.columns; ++column)
      field.emplace_back(measure(nav::Cell{column, row}));
  }
  return field;
}

std::vector<wire::Tenths> flow_toward(Vec2 goal, const nav::Frame& frame,
                                      std::span<const wire::Tenths> clearance) {
  // With less than half a cell of room, a thin wall could lie between two open cells.
  const wire::Tenths least_room = std::max(car_radius_m, frame.cell_m / 2);
  const auto blocked = wire::each(clearance, [&](wire::Tenths room) -> std::uint8_t {
    return room.units <= least_room.units ? 1 : 0;
  });
  const nav::FlowField flow(nav::Grid(frame.columns, frame.rows, blocked),
                            std::array{frame.cell_at(goal)});
  return over_cells(frame, [&](nav::Cell cell) {
    return flow.reaches(cell) ? flow.distance(cell) * frame.cell_m : no_way;
  });
}

Grid grid_of(const nav::Atlas& atlas, const request::Overlay& request) {
  const nav::Frame frame = frame_over(request.area.value_or(atlas.map().extent));
  const nav::Fields& fields = atlas.fields();
  Grid grid{
      wire::point(frame.origin), frame.cell_m, frame.columns, frame.rows,
      over_cells(frame, [&](nav::Cell cell) { return fields.clearance(frame.centre_of(cell)); })};
  if (request.goal) grid.flow = flow_toward(*request.goal, frame, grid.clearance);
  return grid;
}

Overlay overlay_of(const nav::Atlas& atlas, const request::Overlay& request) {
  const nav::RoadGraph& graph = atlas.roads();
  return {.version = atlas.map().version,
          .paths = wire::each(atlas.map().paths, path_of),
          .racing_line = racing_line_of(atlas),
          .roads = wire::each(graph.roads(), line_of),
          .junctions = wire::each(graph.junctions(), junction_of),
          .choke_points = wire::each(graph.choke_points(), choke_point_of),
          .grid = grid_of(atlas, request)};
}

Driver driver_of(const ai::Explanation& explanation) {
  return {.decision = explanation.decision,
          .why = explanation.why,
          .saw = explanation.saw,
          .look_ahead = wire::each(explanation.look_ahead, wire::placing),
          .steer = explanation.orders.move.steer,
          .throttle = explanation.orders.move.throttle,
          .fire = wire::each(explanation.orders.fire, wire::shot_of)};
}

}  // namespace
}  // namespace overlay

std::string write_overlay(const nav::Atlas& atlas, const request::Overlay& request,
                          const RequestId& id) {
  return message_of(overlay::overlay_of(atlas, request), id);
}

std::string write_decisions(int turn, std::span<const ai::Explanation> explanations) {
  overlay::Decisions decisions{.turn = turn};
  for (const ai::Explanation& explanation : explanations) {
    decisions.drivers.add(explanation.car, overlay::driver_of(explanation));
  }
  return message_of(decisions);
}

}  // namespace wreckon::protocol
