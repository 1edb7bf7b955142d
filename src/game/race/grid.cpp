#include "grid.hpp"

#include "placement.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::game::race {
namespace {

constexpr double gap_to_line_m = 2;
constexpr double gap_along_m = 2.5;
/// A car that has another right in front needs this much to pull out, should that one not start.
constexpr double pulling_out_m = 9;
constexpr double gap_to_edge_m = 0.6;
constexpr double widest_column_m = 2.5;
constexpr double two_column_road_m = 9;
/// With spawns no further than this past the line, the other cars still line up behind it.
constexpr double near_the_line_m = 50;

/// Where the grid's first row may begin.
double front_of_the_grid_m(const MatchContext& context, std::span<const double> spawns_m) {
  const nav::CourseGraph& graph = context.atlas.course().graph();
  double behind_m = infinity;
  for (std::size_t i = 0; i < spawns_m.size(); ++i) {
    // Cars that lined up behind a spawn that faces the wrong way would be nose to nose with it.
    const Vec2 onward = graph.at(graph.place_on(graph.main_route(), spawns_m[i])).tangent;
    if (dot(onward, direction(context.map().spawns[i].pose.heading)) < 0) continue;
    const double length_m = context.catalogue().chassis[context.world.cars[i].chassis].length_m;
    behind_m = std::min(behind_m, spawns_m[i] - length_m / 2 - pulling_out_m);
  }
  const bool is_far = !std::isinf(behind_m) && (behind_m > near_the_line_m || !graph.loop);
  const double front_m = is_far ? behind_m : std::min(-gap_to_line_m, behind_m);
  if (graph.loop) return front_m;
  // A stage has no road behind its start, so the last row stands there.
  double needed_m = 0;
  for (const sim::Car& car : std::span(context.world.cars).subspan(spawns_m.size()))
    needed_m += context.catalogue().chassis[car.chassis].length_m + gap_along_m;
  return std::max(front_m, std::min(needed_m, graph.length_m / 2));
}

}  // namespace

std::vector<double> form_grid(const MatchContext& context) {
  const nav::CourseGraph& graph = context.atlas.course().graph();
  const nav::CourseRoute main = graph.main_route();
  const std::span<const sim::Car> cars = context.world.cars;
  const auto spawns =
      std::span(context.map().spawns).first(std::min(cars.size(), context.map().spawns.size()));
  std::vector<Pose> poses;
  std::vector<double> laps = context.atlas.course().grid_distances_m(spawns);
  double front_m = front_of_the_grid_m(context, laps);
  for (const content::Spawn& spawn : spawns) poses.push_back(spawn.pose);
  const double room_m = graph.loop ? graph.length_m : front_m + gap_along_m;

  for (std::size_t i = spawns.size(); i < cars.size(); ++i) {
    const content::Chassis& chassis = context.catalogue().chassis[cars[i].chassis];
    const double along_m = front_m - chassis.length_m / 2;
    const content::PathPoint row = graph.at(graph.place_on(main, along_m));
    const double half_road_m = (row.left_m + row.right_m) / 2;
    // On a narrow road cars start in single file, unless they need the room.
    const double share_m =
        room_m / static_cast<double>(graph.loop ? cars.size() + 1 : cars.size() - spawns.size());
    const bool two_columns =
        2 * half_road_m >= two_column_road_m || share_m < chassis.length_m + gap_along_m;
    const double column_m =
        two_columns
            ? std::clamp(half_road_m - chassis.width_m / 2 - gap_to_edge_m, 0.0, widest_column_m)
            : 0;
    poses.push_back({row.beside(row.left_m - half_road_m + (i % 2 == 0 ? column_m : -column_m)),
                     heading_of(row.tangent)});
    laps.push_back(along_m);
    // A crowd closes up, two abreast, to fit within the lap.
    front_m -= std::min(chassis.length_m + (two_columns ? gap_along_m : pulling_out_m), share_m);
  }
  place_cars(context, poses);
  for (double& lap : laps) lap /= graph.length_m;
  return laps;
}

}  // namespace wreckon::game::race
