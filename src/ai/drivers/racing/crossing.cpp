#include "crossing.hpp"

#include "wreckon/nav/course.hpp"

namespace wreckon::ai::racing {
namespace {

constexpr int turns_for_each_road = 16;
// In the last of those, neither road enters, so that the crossing empties.
constexpr int clearing_turns = 3;
constexpr double jam_speed = 10;
constexpr double watched_ahead_m = 70;
constexpr double watched_across_m = 40;
// Cars that are near each other, and this far apart along the circuit, are on different roads.
constexpr double other_road_m = 150;
// A car waits this far from the middle of the crossing. One that cannot stop this near goes on.
constexpr double waiting_m = 20;
constexpr double committed_m = 12;
constexpr double waiting_grip_share = 0.5;

}  // namespace

double speed_before_a_crossing(const Situation& seen, const Runner& self,
                               std::span<const Competitor> field) {
  const nav::CourseGraph& graph = seen.atlas.course().graph();
  const Competitor& own = field[seen.self.id - 1];
  const Vec2 here = seen.self.position();
  const double speed = seen.self.speed();
  double nearest_m = infinity;
  for (const sim::SeenCar* car :
       seen.view.cars_in(around(here, watched_ahead_m + watched_across_m))) {
    const Competitor& other = field[car->id - 1];
    if (std::max(own.train, other.train) <= longest_close_train || !car->drivable() ||
        distance(car->position(), here) > watched_ahead_m + watched_across_m ||
        std::abs(graph.ahead_m(own.distance_m, other.distance_m)) < other_road_m ||
        std::min(speed, car->speed()) > jam_speed) {
      continue;
    }
    const bool first_road = own.distance_m < other.distance_m;
    const bool has_the_way = (seen.turn / turns_for_each_road % 2 == 0) == first_road &&
                             seen.turn % turns_for_each_road < turns_for_each_road - clearing_turns;
    // Even then it lets the crossing empty, but not for a car that has come to stay there.
    if (has_the_way && other.stalled_turns > turns_for_each_road) continue;

    const auto road_at = [&](const Competitor& of, double ahead_m) {
      return graph.at(graph.place_on(of.route, of.distance_m + ahead_m)).position;
    };
    const Segment ours{road_at(own, 0), road_at(own, watched_ahead_m)};
    const Segment theirs{road_at(other, has_the_way ? -committed_m / 2 : -committed_m),
                         road_at(other, has_the_way ? committed_m : watched_across_m)};
    if (const auto share = intersect(ours, theirs)) {
      nearest_m = std::min(nearest_m, *share * watched_ahead_m);
    }
  }
  const double braking = waiting_grip_share * self.vehicle().grip;
  if (nearest_m - committed_m < square(speed) / (2 * braking)) return infinity;
  return std::sqrt(2 * braking * std::max(0.0, nearest_m - waiting_m - speed));
}

}  // namespace wreckon::ai::racing
