#include "traffic.hpp"

#include <ranges>

namespace wreckon::ai::racing {

using piloting::Obstacle;
using piloting::Way;

namespace {

// Cars count as side by side if they will come within this gap, within this long.
constexpr double overlap_gap_m = 3;
constexpr double overlap_s = 2;
// A car that would be missed by less than this is in the same lane.
constexpr double in_line_m = 0.7;

/// The nearest of the cars in `ahead` that is in the same lane as `runner`.
const Obstacle* leader_of(const Runner& runner, std::span<const Rival> ahead) {
  for (const Rival& rival : std::views::reverse(ahead)) {
    const double across_m =
        std::abs(rival.runner.lane() - runner.lane()) * runner.metres_per_lane();
    if (across_m < rival.obstacle->half_width + runner.vehicle().chassis->width_m / 2)
      return rival.obstacle;
  }
  return nullptr;
}

const Rival* rival_beside(std::span<const Rival> rivals, double side, double own_width_m) {
  const auto found = std::ranges::find_if(rivals, [&](const Rival& rival) {
    return rival.gap_m < overlap_gap_m + std::max(0.0, rival.closing_speed) * overlap_s &&
           rival.left_m * side > own_width_m / 2;
  });
  return found != rivals.end() ? &*found : nullptr;
}

}  // namespace

Traffic traffic_around(const Situation& seen, const Runner& self,
                       std::span<const Competitor> field) {
  const double lap_m = seen.atlas.map().paths[*seen.atlas.map().circuit].length_m;
  const auto along_m = [&](const sim::Car* car) {
    return std::remainder(field[car->id - 1].distance_m - field[seen.self.id - 1].distance_m,
                          lap_m);
  };
  std::vector<const sim::Car*> cars = piloting::cars_within_reach(seen);
  // From the front, since each car's future depends on the one that it follows.
  std::ranges::sort(cars, std::greater{},
                    [&](const sim::Car* car) { return std::pair(along_m(car), car->id); });

  Traffic traffic;
  // Rivals point at their obstacles, which must therefore stay where they are.
  traffic.obstacles.reserve(cars.size() + seen.view.hazards.size());
  for (const sim::Car* car : cars) {
    if (!car->drivable()) {
      traffic.obstacles.push_back(piloting::forecast(seen, *car));
      continue;
    }
    // Each car is expected to follow its own stretch, in its lane, as fast as its driver goes.
    const Runner runner(seen, *car, field);
    const Way way = runner.way(runner.lane());
    const auto place = place_in_traffic(way, *car);
    const double apart_m = distance(car->position(), seen.self.position());
    const bool same_stretch = place && std::abs(along_m(car)) < 2 * apart_m + 20;
    const Obstacle* leader = same_stretch ? leader_of(runner, traffic.rivals) : nullptr;
    traffic.obstacles.push_back(place ? forecast(seen, *car, way, *place, &runner.vehicle(), leader)
                                      : piloting::forecast(seen, *car));
    if (!same_stretch) continue;

    const double left_m = (runner.lane() - self.lane()) * self.metres_per_lane();
    const double ahead_m =
        std::copysign(std::sqrt(std::max(0.0, square(apart_m) - square(left_m))), along_m(car));
    const double lengths_m = runner.vehicle().chassis->length_m + seen.vehicle.chassis->length_m;
    const double faster = seen.self.speed() - car->speed();
    traffic.rivals.push_back({runner, &traffic.obstacles.back(), ahead_m,
                              std::abs(ahead_m) - lengths_m / 2, ahead_m > 0 ? faster : -faster,
                              left_m});
  }
  std::ranges::sort(traffic.rivals, {}, [](const Rival& rival) {
    return std::pair(rival.gap_m, rival.runner.car().id);
  });
  traffic.on_left = rival_beside(traffic.rivals, left_lane, seen.vehicle.chassis->width_m);
  traffic.on_right = rival_beside(traffic.rivals, right_lane, seen.vehicle.chassis->width_m);
  add_hazards(seen, traffic.obstacles);
  return traffic;
}

const Obstacle* leader_on(const Way& way, double shift_m, const Runner& self,
                          std::span<const Rival> rivals) {
  for (const Rival& rival : rivals) {
    if (rival.ahead_m < 0 || rival.gap_m < 0) continue;
    const piloting::Place place =
        way.locate(rival.obstacle->trace[piloting::slices].position, way.start().mark);
    if (std::abs(place.offset_m - shift_m) <
        rival.obstacle->half_width + self.vehicle().chassis->width_m / 2 + in_line_m)
      return rival.obstacle;
  }
  return nullptr;
}

}  // namespace wreckon::ai::racing
