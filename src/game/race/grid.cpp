#include "grid.hpp"

#include "placement.hpp"

namespace wreckon::game::race {
namespace {

constexpr double gap_to_line_m = 2;
constexpr double gap_along_m = 2.5;
constexpr double gap_to_edge_m = 0.6;
constexpr double widest_column_m = 2.5;
constexpr double two_column_road_m = 9;
// A spawn counts as behind the line unless it is in the first part of the lap.
constexpr double ahead_of_line_laps = 0.5;

}  // namespace

std::vector<double> form_grid(const Table& table) {
  const content::Map& map = table.map();
  const content::Path& circuit = map.paths[*map.circuit];
  const std::span<const sim::Car> cars = table.world.cars;
  std::vector<Pose> poses;
  std::vector<double> laps;
  double back_m = gap_to_line_m;

  for (std::size_t i = 0; i < cars.size(); ++i) {
    const content::Chassis& chassis = table.catalogue().chassis[cars[i].chassis];
    if (i < map.spawns.size()) {
      const double round =
          circuit.locate(map.spawns[i].pose.position).distance_m / circuit.length_m;
      poses.push_back(map.spawns[i].pose);
      laps.push_back(round < ahead_of_line_laps ? round : round - 1);
      back_m = std::max(back_m, -laps.back() * circuit.length_m + chassis.length_m);
      continue;
    }
    const double along_m = -back_m - chassis.length_m / 2;
    const content::PathPoint row = circuit.at(along_m);
    const double half_road_m = (row.left_m + row.right_m) / 2;
    // On a narrow road cars start in single file, unless they need the room.
    const double share_m = circuit.length_m / static_cast<double>(cars.size() + 1);
    const bool two_columns =
        2 * half_road_m >= two_column_road_m || share_m < chassis.length_m + gap_along_m;
    const double column_m =
        two_columns
            ? std::clamp(half_road_m - chassis.width_m / 2 - gap_to_edge_m, 0.0, widest_column_m)
            : 0;
    poses.push_back({row.beside(row.left_m - half_road_m + (i % 2 == 0 ? column_m : -column_m)),
                     heading_of(row.tangent)});
    laps.push_back(along_m / circuit.length_m);
    // A crowd closes up, two abreast, to fit within the lap.
    back_m += std::min(chassis.length_m + gap_along_m, share_m);
  }
  place_cars(table, poses);
  return laps;
}

}  // namespace wreckon::game::race
