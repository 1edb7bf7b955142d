#include "forecast.hpp"

#include <fmt/format.h>

#include "wreckon/sim/hazards.hpp"

namespace wreckon::ai::piloting {
namespace {

constexpr double plan_s = turns_planned;
// Cars count as going the same way within about 40 degrees.
constexpr double same_way_cosine = 0.75;
constexpr double road_half_width_m = 14;
// What is left, after each slice, of a rate of turn and of a drift across the way.
constexpr double turn_kept = 0.9;
constexpr double drift_kept = 0.82;
// It is safer to expect a rival to pull away gently, and to follow its leader closely.
constexpr double expected_drive_share = 0.35;
constexpr double expected_gap_m = 4;
// A follower makes up any slack in its gap over this long, and plans on this share of its grip.
constexpr double closing_up_s = 2;
constexpr double closing_grip_share = 0.3;
// Cars that would pass wider than this need agree on nothing.
constexpr double near_miss_m = 10;
// Cars that would pass closer than this, centre to centre, both keep right.
constexpr double dead_ahead_m = 0.3;

/// `miss_m` is how far to our left the other car would pass if neither did anything.
double passing_side_for(double miss_m) {
  if (std::abs(miss_m) > near_miss_m) return 0;
  return miss_m > -dead_ahead_m ? 1 : -1;
}

/// Settles who gives way to whom.
void apply_right_of_way(const Situation& seen, Obstacle& obstacle) {
  const sim::Car& car = *obstacle.car;
  if (!car.drivable() || car.speed() < moving_speed) return;
  const Vec2 facing = direction(seen.self.motion.pose.heading);
  const Vec2 apart = car.position() - seen.self.position();
  const Vec2 heading = unit(car.motion.velocity);
  if (dot(heading, facing) < same_way_cosine) {
    const Vec2 approach = unit(seen.self.motion.velocity - car.motion.velocity);
    if (dot(approach, apart) > 0) obstacle.passing_side = passing_side_for(cross(approach, apart));
    return;
  }
  obstacle.same_way = true;
  const content::Chassis& own = *seen.vehicle.chassis;
  const Vec2 local = unrotate(apart, unit(heading + facing));
  if (local.x > -(own.length_m / 2 + obstacle.half_length)) return;
  obstacle.tailing = std::abs(local.y) < own.width_m / 2 + obstacle.half_width;
  obstacle.heeded = obstacle.tailing ? slices : 2 * slices;
}

Obstacle standing(const Situation& seen, const sim::Car& car) {
  const Box body = sim::body_of(seen.setting.catalogue, car);
  Obstacle obstacle{.car = &car, .half_length = body.half_length, .half_width = body.half_width};
  obstacle.trace[0] = {body.centre, body.facing};
  apply_right_of_way(seen, obstacle);
  return obstacle;
}

bool could_meet(const Situation& seen, Vec2 position, Vec2 velocity) {
  // Room for both to leave their straight lines, and for their bodies.
  constexpr double leeway_m = 45;
  const Vec2 apart = position - seen.self.position();
  const double reach_m = leeway_m + plan_s * (1.2 * seen.self.speed() + length(velocity));
  if (length_squared(apart) > square(reach_m)) return false;
  // What stands still may be round a bend, anywhere ahead.
  if (length(velocity) < moving_speed && dot(apart, seen.self.motion.velocity) > 0) return true;
  const Vec2 drift = (velocity - seen.self.motion.velocity) * plan_s;
  return distance(Segment{apart, apart + drift}, Vec2{}) < leeway_m;
}

}  // namespace

std::vector<const sim::Car*> cars_within_reach(const Situation& seen) {
  constexpr std::size_t most_watched = 12;
  std::vector<const sim::Car*> cars;
  for (const sim::Car* car : seen.view.cars) {
    const bool solid = !car->dormant && !(car->queueing && seen.self.queueing);
    if (solid && car->id != seen.self.id &&
        could_meet(seen, car->position(), car->motion.velocity)) {
      cars.push_back(car);
    }
  }
  keep_most_pressing(seen, cars, most_watched);
  return cars;
}

std::optional<Place> place_in_traffic(const Way& way, const sim::Car& car) {
  if (!car.drivable() || car.speed() < moving_speed) return std::nullopt;
  const Place place = way.locate(car.position(), way.start().mark);
  const bool along =
      std::abs(dot(car.motion.velocity, place.tangent)) > same_way_cosine * car.speed();
  if (along && std::abs(place.offset_m) < road_half_width_m) return place;
  return std::nullopt;
}

Obstacle forecast(const Situation& seen, const sim::Car& car) {
  Obstacle obstacle = standing(seen, car);
  Vec2 velocity = car.motion.velocity;
  double speed = car.speed();
  const double grip = seen.setting.catalogue.chassis[car.chassis].grip;
  // A car that nobody drives brakes to a stop, and a spin bends its path no more than grip can.
  const double slowing = car.drivable() ? 0 : grip * sim::slice_s;
  const double most_spin = car.drivable() ? grip / std::max(speed, grip / 2) : 0;
  double turn = std::clamp(car.motion.spin, -most_spin, most_spin) * sim::slice_s;
  for (std::size_t slice = 1; slice < obstacle.trace.size(); ++slice, turn *= turn_kept) {
    const Vec2 twist{1 - square(turn) / 2, turn};
    const Spot& last = obstacle.trace[slice - 1];
    velocity = speed > slowing ? rotate(velocity, twist) * (1 - slowing / speed) : Vec2{};
    speed -= slowing;
    obstacle.trace[slice] = {last.position + velocity * sim::slice_s, rotate(last.facing, twist)};
  }
  return obstacle;
}

Obstacle forecast(const Situation& seen, const sim::Car& car, const Way& way, const Place& place,
                  const sim::Vehicle* vehicle, const Obstacle* leader) {
  Obstacle obstacle = standing(seen, car);
  Place at = place;
  Vec2 velocity = unrotate(car.motion.velocity, place.tangent);
  if (velocity.x < 0 && place.distance_m > way.start().distance_m) {
    obstacle.passing_side = passing_side_for(place.offset_m - way.start().offset_m);
  }
  const double brake = seen.setting.catalogue.chassis[car.chassis].brake;
  double gain = 0;
  for (std::size_t slice = 1; slice < obstacle.trace.size(); ++slice) {
    if (vehicle != nullptr && velocity.x > 0 && slice % slices == 1) {
      double most =
          std::min(velocity.x + expected_drive_share * vehicle->drive, vehicle->top_speed);
      if (leader != nullptr) {
        const Follower follower{at, velocity.x, obstacle.half_length + expected_gap_m};
        most = std::min(most, following_speed(way, follower, *leader, slice / slices));
      }
      const double wanted = way.speed_to_reach(at, velocity.x, most, 1);
      gain = std::max(std::max(wanted, 0.0) - velocity.x, -brake) * sim::slice_s;
    }
    // The inside of a bend is shorter.
    const double stretch = std::max(0.5, 1 - way.marks()[at.mark].curvature * at.offset_m);
    at.distance_m += (velocity.x + gain / 2) * sim::slice_s / stretch;
    at.offset_m += velocity.y * sim::slice_s;
    at.mark = way.mark_at(at.distance_m, at.mark);
    velocity = {velocity.x + gain, velocity.y * drift_kept};
    obstacle.trace[slice] = way.spot_at(at.distance_m, at.offset_m, at.mark);
  }
  return obstacle;
}

double following_speed(const Way& way, const Follower& follower, const Obstacle& leader,
                       std::size_t turn) {
  const std::size_t slice = (turn + 1) * slices;
  const Place ahead = way.locate(leader.trace[slice].position, follower.place.mark);
  const Vec2 step = leader.trace[slice].position - leader.trace[slice - 1].position;
  const double its_speed = std::max(0.0, dot(step, ahead.tangent) / sim::slice_s);
  const double slack_m = ahead.distance_m - follower.place.distance_m -
                         (follower.speed + its_speed) / 2 - leader.half_length - follower.gap_m;
  const double braking = closing_grip_share * way.marks()[follower.place.mark].grip;
  return its_speed + std::min(slack_m / closing_up_s, std::sqrt(2 * braking * std::abs(slack_m)));
}

void add_hazards(const Situation& seen, std::vector<Obstacle>& obstacles) {
  for (const sim::Hazard* hazard : seen.view.hazards) {
    if (!could_meet(seen, sim::position_after(*hazard, plan_s), {})) continue;
    Obstacle& obstacle = obstacles.emplace_back(Obstacle{
        .hazard = hazard, .half_length = hazard->radius_m, .half_width = hazard->radius_m});
    for (std::size_t slice = 0; slice < obstacle.trace.size(); ++slice) {
      obstacle.trace[slice] = {sim::position_after(*hazard, slice * sim::slice_s), {1, 0}};
    }
  }
}

std::string describe(const Obstacle& obstacle) {
  if (obstacle.hazard != nullptr) return std::string(name_of(obstacle.hazard->kind));
  return fmt::format("{} {}", obstacle.car->drivable() ? "car" : "wreck", obstacle.car->id);
}

}  // namespace wreckon::ai::piloting
