#include "traffic.hpp"

#include <ranges>

#include "wreckon/nav/course.hpp"

namespace wreckon::ai::racing {

namespace {

// Cars count as side by side if they will come within this gap, within this long.
constexpr double overlap_gap_m = 3;
constexpr double overlap_s = 2;
// A forecast needs only one in so many of a line's points.
constexpr std::size_t forecast_stride = 3;
// A car that would be missed by less than this is in the same lane.
constexpr double in_line_m = 0.7;

/// The nearest of the cars in `ahead` that is in the same lane as `runner`.
const Obstacle* leader_of(const Runner& runner, std::span<const Rival> ahead) {
  for (const Rival& rival : std::views::reverse(ahead)) {
    const double across_m =
        std::abs(rival.runner.lane() - runner.lane()) * runner.metres_per_lane();
    if (across_m < rival.obstacle->half_size.y + runner.vehicle().chassis->width_m / 2)
      return rival.obstacle;
  }
  return nullptr;
}

/// Whether `other`, which is `apart_m` away, is on the same stretch of the route that `own` takes.
bool shares_the_road(const nav::CourseGraph& graph, const Competitor& own, const Competitor& other,
                     double apart_m) {
  // Two roads still overlap this far from where they part or meet.
  constexpr double junction_m = 15;
  const auto gain_per_m = [&](const Competitor& of) {
    const nav::Link& link = graph.links[of.on_course.link];
    return link.span_m / link.piece.length_m;
  };
  if (std::abs(graph.ahead_m(own.distance_m, other.distance_m)) >=
      (2 * apart_m + 20) * std::max(gain_per_m(own), gain_per_m(other)))
    return false;
  const auto [link, along_m] = other.on_course;
  return std::ranges::count(own.route, link) > 0 ||
         std::min(along_m, graph.links[link].piece.length_m - along_m) < junction_m;
}

const Rival* rival_beside(std::span<const Rival> rivals, double side, double own_width_m) {
  const auto found = std::ranges::find_if(rivals, [&](const Rival& rival) {
    return rival.gap_m < overlap_gap_m + std::max(0.0, rival.closing_speed) * overlap_s &&
           rival.left_m * side > own_width_m / 2;
  });
  return found != rivals.end() ? &*found : nullptr;
}

}  // namespace

Traffic traffic_around(LookAhead& look, const Runner& self, std::span<const Competitor> field) {
  const Situation& seen = look.seen();
  const nav::CourseGraph& graph = seen.atlas.course().graph();
  const Competitor& own = field[seen.self.id - 1];
  const auto along_m = [&](const sim::SeenCar* car) {
    return graph.ahead_m(own.distance_m, field[car->id - 1].distance_m);
  };
  std::vector<Obstacle*> cars;
  for (Obstacle& obstacle : look.obstacles()) {
    if (obstacle.driven() && is_close(seen, *obstacle.car)) cars.push_back(&obstacle);
  }
  // From the front, since each car's future depends on the one that it follows.
  std::ranges::sort(cars, std::greater{}, [&](const Obstacle* obstacle) {
    return std::pair(along_m(obstacle->car), obstacle->car->id);
  });

  Traffic traffic;
  for (Obstacle* obstacle : cars) {
    // Each car is expected to follow its own stretch, in its lane, as fast as its driver goes.
    const sim::SeenCar* car = obstacle->car;
    const Competitor& other = field[car->id - 1];
    if (other.missed) forecast_present_course(seen, *obstacle, true);
    if (other.parked || other.missed) continue;
    Runner runner(seen, *car, field);
    const ReferenceLine line = runner.line(runner.lane(), 0, 0, forecast_stride);
    const auto place = place_in_traffic(line, *car);
    if (!place || dot(car->motion.velocity, place->tangent) < 0) continue;
    const double apart_m = distance(car->position(), seen.self.position());
    const bool same_stretch = shares_the_road(graph, own, other, apart_m);
    // Lanes can be compared only on one route.
    if (same_stretch && !runner.is_on_our_route())
      runner = Runner(seen, *car, field, Runner::Route::ours);
    forecast_along(line, *place, *obstacle, &runner.vehicle(),
                   same_stretch ? leader_of(runner, traffic.rivals) : nullptr);
    if (!same_stretch) continue;

    const double left_m = (runner.lane() - self.lane()) * self.metres_per_lane();
    const double ahead_m =
        std::copysign(std::sqrt(std::max(0.0, square(apart_m) - square(left_m))), along_m(car));
    const double lengths_m = runner.vehicle().chassis->length_m + seen.vehicle.chassis->length_m;
    const double faster = seen.self.speed() - car->speed();
    traffic.rivals.push_back({runner, obstacle, ahead_m, std::abs(ahead_m) - lengths_m / 2,
                              ahead_m > 0 ? faster : -faster, left_m});
  }
  std::ranges::sort(traffic.rivals, {}, [](const Rival& rival) {
    return std::pair(rival.gap_m, rival.runner.car().id);
  });
  traffic.on_left = rival_beside(traffic.rivals, left_lane, seen.vehicle.chassis->width_m);
  traffic.on_right = rival_beside(traffic.rivals, right_lane, seen.vehicle.chassis->width_m);
  return traffic;
}

const Obstacle* leader_on(const ReferenceLine& line, double shift_m, const Runner& self,
                          std::span<const Rival> rivals) {
  for (const Rival& rival : rivals) {
    if (rival.ahead_m < 0 || rival.gap_m < 0) continue;
    const LinePlace place =
        line.locate(rival.obstacle->forecast[slices].position, line.start().point);
    if (std::abs(place.offset_m - shift_m) <
        rival.obstacle->half_size.y + self.vehicle().chassis->width_m / 2 + in_line_m)
      return rival.obstacle;
  }
  return nullptr;
}

}  // namespace wreckon::ai::racing
