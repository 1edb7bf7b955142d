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
  if (dot(approach, apart) <= 0) return {};
  RightOfWay right{.passing_side = std::abs(miss_m) > near_miss_m ? 0
                                   : miss_m > -dead_ahead_m       ? 1.0
                                                                  : -1.0};
  constexpr double close_m = 30;
  const auto ahead_m = crossing_on(seen, line, obstacle);
  const double cosine = dot(unit(car.motion.velocity), direction(seen.self.motion.pose.heading));
  const double straying_m = straying_in_the_open_m(seen, car);
  const bool may_meet = straying_m > 0 &&
                        std::abs(miss_m) < seen.vehicle.chassis->length_m + straying_m &&
                        seen.setting.terrain.clear_between(seen.self.position(), car.position());
  if ((ahead_m && cosine < opposed_cosine) || (may_meet && cosine < opposed_cosine / 2)) {
    right.most_speed =
        speed_within_share(seen, line, car, length(apart) - seen.vehicle.chassis->length_m);
  } else if (ahead_m && right.passing_side * cross(approach, car.motion.velocity) > 0) {
    constexpr double rolling_speed = 2;
    right.most_speed =
        speed_within(seen, line, *ahead_m - seen.vehicle.chassis->length_m / 2, rolling_speed);
  } else if (ahead_m && length(apart) < close_m) {
    // The other driver has judged its crossing by our present speed.
    right.most_speed = std::max(seen.self.speed(), hard_crash_speed);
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

/// Whether something that stands on the line, or near it, may make the cars ahead brake hard.
bool is_obstructed(const LookAhead& look, const ReferenceLine& line) {
  constexpr double near_line_m = 6;
  return std::ranges::any_of(look.obstacles(), [&](const Obstacle& obstacle) {
    if (obstacle.car != nullptr ? obstacle.car->speed() > hard_crash_speed
                                : !obstacle.object->effects.harms())
      return false;
    const LinePlace place = line.locate(obstacle.forecast[0].position, line.start().point);
    return place.distance_m > line.start().distance_m && std::abs(place.offset_m) < near_line_m;
  });
}

/// The speed from which the driver can stop behind a car within `aside_m` that brakes as hard as it
/// can. It need go no slower than that car does, plus `faster`.
double speed_behind(const Situation& seen, const ReferenceLine& line, const Obstacle& obstacle,
                    double aside_m, double faster) {
  const auto place = place_in_traffic(line, *obstacle.car);
  if (!place || dot(place->tangent, obstacle.car->motion.velocity) < 0 ||
      std::min(std::abs(place->offset_m), std::abs(place->offset_m - line.start().offset_m)) >
          aside_m) {
    return infinity;
  }
  const double gap_m = place->distance_m - line.start().distance_m - obstacle.half_size.x -
                       seen.vehicle.chassis->length_m / 2;
  if (gap_m < 0) return infinity;
  const double stopping_m =
      square(obstacle.car->speed()) / (2 * braking_at(seen, obstacle.car->position()));
  return std::max(obstacle.car->speed() + faster,
                  speed_within(seen, line, gap_m + stopping_m, hard_crash_speed));
}

/// The less the grip, the less sure a driver is of missing what it passes.
double speed_beside(const Situation& seen, const ReferenceLine& line, const Obstacle& obstacle) {
  constexpr double near_line_m = 5;
  constexpr double correcting_s = 5;
  const LinePlace place = line.locate(obstacle.car->position(), line.start().point);
  const double ahead_m = place.distance_m - line.start().distance_m;
  if (ahead_m < 0 || std::abs(place.offset_m) > near_line_m) return infinity;
  const double speed = std::max(hard_crash_speed, correcting_s * line.points()[place.point].grip);
  return speed_within(seen, line, ahead_m - seen.vehicle.chassis->length_m, speed);
}

}  // namespace

std::vector<RightOfWay> settle_rights_of_way(LookAhead& look, const ReferenceLine& line,
                                             std::span<const Meeting> meetings, bool racing) {
  std::vector<RightOfWay> rights;
  rights.reserve(look.obstacles().size());
  const bool obstructed = !meetings.empty() || is_obstructed(look, line);
  for (Obstacle& obstacle : look.obstacles()) {
    const auto meeting = std::ranges::find(meetings, &obstacle, &Meeting::obstacle);
    rights.push_back(meeting == meetings.end()
                         ? right_of_way_for(look.seen(), line, obstacle)
                         : RightOfWay{.oncoming = true,
                                      .passing_side = obstacle.is_moving() ? meeting->side : 0,
                                      .most_speed = meeting->most_speed});
    if (obstacle.car == nullptr || obstacle.last_slice == 0) continue;
    // Dropping back more sharply would do the same to the car behind.
    constexpr double dropping_back_speed = 3;
    constexpr double closing_up_speed = 1.5;
    constexpr double next_lane_m = 5;
    const Situation& seen = look.seen();
    double most = infinity;
    if (!obstacle.is_moving()) {
      most = speed_beside(seen, line, obstacle);
    } else if (obstructed || dot(obstacle.car->motion.velocity, obstacle.forecast[0].facing) < 0) {
      most = speed_behind(seen, line, obstacle, next_lane_m, -dropping_back_speed);
    } else if (!racing) {
      most = speed_behind(seen, line, obstacle,
                          obstacle.half_size.y + seen.vehicle.chassis->width_m, closing_up_speed);
    }
    rights.back().most_speed = std::min(rights.back().most_speed, most);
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
