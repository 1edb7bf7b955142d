#include "right_of_way.hpp"

#include "look_ahead/forecast.hpp"
#include "look_ahead/stopping.hpp"

namespace wreckon::ai::steering {
namespace {

// Cars that would pass wider than this need agree on nothing.
constexpr double near_miss_m = 10;
// Cars that would pass closer than this, centre to centre, both keep right.
constexpr double dead_ahead_m = 0.3;

/// How far along `line` the obstacle's course, and its stop after that, first comes to it.
std::optional<double> crossing_on(const Situation& seen, const ReferenceLine& line,
                                  const Obstacle& obstacle) {
  constexpr double on_the_line_m = 4;
  const Vec2 turn = obstacle.forecast[slices].position;
  const Vec2 end = obstacle.forecast.back().position;
  const Vec2 velocity = velocity_in(obstacle.forecast, planned_slices);
  const std::array<Segment, 3> course{
      {{obstacle.car->position(), turn},
       {turn, end},
       {end, end + velocity * (length(velocity) / (2 * braking_at(seen, end)))}}};
  for (const ReferencePoint& point : line.points().subspan(line.start().point + 1)) {
    const auto reaches = [&](const Segment& piece) {
      return distance(piece, point.position) < on_the_line_m;
    };
    if (std::ranges::none_of(course, reaches)) continue;
    // One that is on the line already, and follows it, is not crossing it.
    if (dot(point.tangent, unit(velocity)) > same_way_cosine &&
        std::abs(line.locate(obstacle.car->position(), line.start().point).offset_m) <
            2 * on_the_line_m) {
      return std::nullopt;
    }
    return point.distance_m - line.start().distance_m;
  }
  return std::nullopt;
}

/// The car that would pass behind the other gives way: it stays able to stop short.
RightOfWay of_crossing_car(const Situation& seen, const ReferenceLine& line,
                           const Obstacle& obstacle) {
  const sim::SeenCar& car = *obstacle.car;
  const Vec2 apart = car.position() - seen.self.position();
  const Vec2 approach = unit(seen.self.motion.velocity - car.motion.velocity);
  const double miss_m = cross(approach, apart);
  if (dot(approach, apart) <= 0 || std::abs(miss_m) > near_miss_m) return {};
  RightOfWay right{.passing_side = miss_m > -dead_ahead_m ? 1.0 : -1.0};
  const auto ahead_m = crossing_on(seen, line, obstacle);
  if (ahead_m && right.passing_side * cross(approach, car.motion.velocity) > 0) {
    constexpr double rolling_speed = 2;
    right.most_speed =
        speed_within(seen, *ahead_m - seen.vehicle.chassis->length_m / 2, rolling_speed);
  }
  return right;
}

RightOfWay right_of_way_for(const Situation& seen, const ReferenceLine& line, Obstacle& obstacle) {
  if (!obstacle.driven() || !obstacle.is_moving() || obstacle.last_slice == 0) return {};
  const Vec2 facing = direction(seen.self.motion.pose.heading);
  const Vec2 heading = unit(obstacle.car->motion.velocity);
  if (dot(heading, facing) < same_way_cosine) return of_crossing_car(seen, line, obstacle);

  const Vec2 both = half_size_of(*seen.vehicle.chassis) + obstacle.half_size;
  const Vec2 local =
      unrotate(obstacle.car->position() - seen.self.position(), unit(heading + facing));
  if (local.x > -both.x) return {.same_way = true};
  const bool tailing = std::abs(local.y) < both.y;
  obstacle.last_slice = std::min(obstacle.last_slice, tailing ? slices : checked_slices);
  return {.tailing = tailing, .same_way = true};
}

}  // namespace

std::vector<RightOfWay> settle_rights_of_way(LookAhead& look, const ReferenceLine& line,
                                             std::span<const Meeting> meetings) {
  std::vector<RightOfWay> rights;
  rights.reserve(look.obstacles().size());
  for (Obstacle& obstacle : look.obstacles()) {
    const auto meeting = std::ranges::find(meetings, &obstacle, &Meeting::obstacle);
    rights.push_back(meeting == meetings.end()
                         ? right_of_way_for(look.seen(), line, obstacle)
                         : RightOfWay{.oncoming = true,
                                      .passing_side = obstacle.is_moving() ? meeting->side : 0,
                                      .most_speed = meeting->most_speed});
  }
  return rights;
}

double speed_to_pass(const Situation& seen, const sim::SeenCar& car, double gap_m,
                     double passing_speed) {
  constexpr double share_of_braking = 0.35;
  const double room_m = std::max(0.0, gap_m - std::max(0.0, seen.self.speed() - car.speed()));
  return car.speed() + std::sqrt(square(passing_speed) +
                                 2 * share_of_braking * braking_at(seen, car.position()) * room_m);
}

}  // namespace wreckon::ai::steering
