#include "forecast.hpp"

#include "wreckon/sim/objects.hpp"

namespace wreckon::ai {
namespace {

constexpr double road_half_width_m = 14;
// What is left, after each slice, of a rate of turn and of a drift across the line.
constexpr double turn_kept = 0.9;
constexpr double drift_kept = 0.82;
// It is safer to expect a rival to pull away gently, and to follow its leader closely.
constexpr double expected_drive_share = 0.35;
constexpr double expected_gap_m = 4;
// A follower makes up any slack in its gap over this long, and plans on this share of its grip.
constexpr double closing_up_s = 2;
constexpr double closing_grip_share = 0.3;

void finish_forecast(Obstacle& obstacle) {
  obstacle.bounds = obstacle.sweep().area();
  const bool rests = length(velocity_in(obstacle.forecast, planned_slices)) < moving_speed;
  obstacle.last_slice = rests ? SIZE_MAX : planned_slices;
}

}  // namespace

void forecast_present_course(const Situation& seen, Obstacle& obstacle, bool stopping) {
  const sim::SeenCar& car = *obstacle.car;
  Vec2 velocity = car.motion.velocity;
  double speed = car.speed();
  const double grip = seen.setting.catalogue.chassis[car.chassis].grip;
  // A car that nobody drives brakes to a stop, and a spin bends its path no more than grip can.
  const double slowing = car.drivable() && !stopping ? 0 : grip * sim::slice_s;
  const double most_spin = car.drivable() ? grip / std::max(speed, grip / 2) : 0;
  double turn = std::clamp(car.motion.spin, -most_spin, most_spin) * sim::slice_s;
  obstacle.forecast[0] = {car.position(), direction(car.motion.pose.heading)};
  for (std::size_t slice = 1; slice <= planned_slices; ++slice, turn *= turn_kept) {
    const Vec2 twist{1 - square(turn) / 2, turn};
    const Placement& last = obstacle.forecast[slice - 1];
    velocity = speed > slowing ? rotate(velocity, twist) * (1 - slowing / speed) : Vec2{};
    speed -= slowing;
    obstacle.forecast[slice] = {last.position + velocity * sim::slice_s,
                                rotate(last.facing, twist)};
  }
  finish_forecast(obstacle);
}

void forecast_slide(Obstacle& obstacle) {
  for (std::size_t slice = 0; slice <= planned_slices; ++slice) {
    obstacle.forecast[slice] = {sim::position_after(*obstacle.object, time_of(slice)), {1, 0}};
  }
  finish_forecast(obstacle);
}

std::optional<LinePlace> place_in_traffic(const ReferenceLine& line, const sim::SeenCar& car) {
  if (!car.drivable() || car.speed() < moving_speed) return std::nullopt;
  const LinePlace place = line.locate(car.position(), line.start().point);
  const bool along =
      std::abs(dot(car.motion.velocity, place.tangent)) > same_way_cosine * car.speed();
  if (along && std::abs(place.offset_m) < road_half_width_m) return place;
  return std::nullopt;
}

void forecast_along(const ReferenceLine& line, const LinePlace& place, Obstacle& obstacle,
                    const sim::Vehicle* vehicle, const Obstacle* leader) {
  LinePlace at = place;
  Vec2 velocity = unrotate(obstacle.car->motion.velocity, place.tangent);
  double gain = 0;
  for (std::size_t slice = 1; slice <= planned_slices; ++slice) {
    if (vehicle != nullptr && velocity.x > 0 && slice % slices == 1) {
      double most =
          std::min(velocity.x + expected_drive_share * vehicle->drive, vehicle->top_speed);
      if (leader != nullptr) {
        const Follower follower{at, velocity.x, obstacle.half_size.x + expected_gap_m};
        most = std::min(most, following_speed(line, follower, *leader, slice / slices));
      }
      const double wanted = line.speed_to_reach(at, velocity.x, most, 1);
      gain = std::max(std::max(wanted, 0.0) - velocity.x, -vehicle->chassis->brake) * sim::slice_s;
    }
    line.advance(at, (velocity.x + gain / 2) * sim::slice_s);
    at.offset_m += velocity.y * sim::slice_s;
    velocity = {velocity.x + gain, velocity.y * drift_kept};
    obstacle.forecast[slice] = line.placement_at(at);
  }
  finish_forecast(obstacle);
}

double following_speed(const ReferenceLine& line, const Follower& follower, const Obstacle& leader,
                       std::size_t turn) {
  const std::size_t slice = (turn + 1) * slices;
  const LinePlace ahead = line.locate(leader.forecast[slice].position, follower.place.point);
  const double its_speed = std::max(0.0, dot(velocity_in(leader.forecast, slice), ahead.tangent));
  const double slack_m = ahead.distance_m - follower.place.distance_m -
                         (follower.speed + its_speed) / 2 - leader.half_size.x - follower.gap_m;
  const double braking = closing_grip_share * line.points()[follower.place.point].grip;
  return its_speed + std::min(slack_m / closing_up_s, std::sqrt(2 * braking * std::abs(slack_m)));
}

}  // namespace wreckon::ai
