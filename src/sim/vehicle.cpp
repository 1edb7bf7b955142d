#include "wreckon/sim/vehicle.hpp"

#include "physics/model.hpp"

namespace wreckon::sim {
namespace {

// Full steer asks for this much more cornering than the tyres can give.
constexpr double steer_beyond_grip = 1.3;
// The share of a chassis's drag that comes from rolling, and so does not depend on speed.
constexpr double rolling_share = 0.2;
constexpr double at_rest_speed = 0.1;

double coasting_drag(const content::Chassis& chassis, double speed) {
  return chassis.drag * std::lerp(square(speed / chassis.top_speed), 1.0, rolling_share);
}

}  // namespace

Vehicle vehicle_of(const Setting& setting, const SeenCar& car) {
  const content::Chassis& chassis = setting.catalogue.chassis[car.chassis];
  const content::DamageFormula& damage = setting.catalogue.formulas.damage;
  const auto left = [](double ruined, double health) { return ruined + (1 - ruined) * health; };
  const double top_speed =
      std::min(chassis.top_speed * left(damage.ruined_engine_speed, car.health.engine),
               setting.rules.max_speed.value_or(infinity));
  return {
      .chassis = &chassis,
      .tyres = &setting.catalogue.tyres[car.tyres],
      .grip = chassis.grip * left(damage.ruined_tyres_grip, car.health.tyres),
      .drive =
          car.drivable() ? chassis.drive * left(damage.ruined_engine_drive, car.health.engine) : 0,
      .top_speed = top_speed,
      .min_speed = car.drivable() ? setting.rules.min_speed : 0,
      .steering = left(damage.ruined_driver_steering, car.health.driver),
  };
}

double Vehicle::full_steer_curvature(double speed) const {
  return steering *
         std::min(1 / chassis->turn_radius_m, steer_beyond_grip * chassis->grip / square(speed));
}

double Vehicle::throttle_for(double acceleration, double speed) const {
  const double drag = coasting_drag(*chassis, speed);
  const double beyond_coasting = acceleration + drag;
  const double range = beyond_coasting > 0 ? drive + drag : chassis->brake - drag;
  return std::clamp(beyond_coasting / range, -1.0, 1.0);
}

namespace physics {

Handling handling_of(const Vehicle& vehicle, const Body& start, Move move) {
  const content::Chassis& chassis = *vehicle.chassis;
  const Vec2 own = unrotate({start.vx, start.vy}, {start.cos, start.sin});
  // A car that has spun and is sliding backward wants its brakes, not reverse.
  const bool can_reverse = vehicle.drive > 0 && vehicle.min_speed == 0 && own.x <= at_rest_speed &&
                           own.x >= -chassis.reverse_speed - 1 &&
                           std::abs(own.y) <= at_rest_speed + std::abs(own.x);
  const bool reversing = move.throttle < 0 && can_reverse;
  const double pedal = reversing ? -move.throttle : std::max(move.throttle, 0.0);
  const double brake = reversing ? 0 : std::max(-move.throttle, 0.0);
  // Drive and brake are stated net of drag, so drag fades out as either pedal goes down.
  const double coasting = 1 - pedal - brake;
  const double forward_load =
      chassis.weight_transfer * (reversing ? 0 : brake - pedal * vehicle.drive / chassis.brake);
  const double inertia_per_kg = (square(chassis.length_m) + square(chassis.width_m)) / 12;
  const double wheelbase = chassis.wheelbase_m;

  const auto f = [](double value) { return static_cast<float>(value); };
  return {
      .half_base = f(wheelbase / 2),
      .yaw_response = f(wheelbase / 2 / inertia_per_kg),
      .steer = f(move.steer * vehicle.steering),
      .lock = f(wheelbase / chassis.turn_radius_m),
      .speed_lock = f(wheelbase * steer_beyond_grip * chassis.grip),
      .gear = reversing ? -1.0F : 1.0F,
      .push = f(pedal * vehicle.drive),
      .resistance = f(brake * chassis.brake + coasting * chassis.drag * rolling_share),
      .drag = f(coasting * chassis.drag * (1 - rolling_share) / square(chassis.top_speed)),
      .stopping = f(pedal * std::max(chassis.brake - vehicle.drive, 0.0)),
      .drive = f(chassis.drive),
      .top_speed = f(reversing ? chassis.reverse_speed : vehicle.top_speed),
      .min_speed = f(vehicle.min_speed > 0 ? vehicle.min_speed : -infinity),
      .grip = f(vehicle.grip),
      .front_load = f(0.5 + forward_load),
      .rear_load = f((0.5 - forward_load) * chassis.rear_grip),
  };
}

Body body_at(const Motion& motion) {
  const auto f = [](double value) { return static_cast<float>(value); };
  const Vec2 facing = direction(motion.pose.heading);
  return {0,
          0,
          f(facing.x),
          f(facing.y),
          0,
          f(motion.velocity.x),
          f(motion.velocity.y),
          f(motion.spin)};
}

Motion motion_of(const Body& body, const Pose& turn_start) {
  const Sample end = sample_of(body, turn_start);
  return {{end.position, wrap_angle(end.heading)}, {body.vx, body.vy}, body.spin};
}

}  // namespace physics
}  // namespace wreckon::sim
