#pragma once

#include <boost/describe/class.hpp>
#include <cmath>

#include "wreckon/sim/vehicle.hpp"

// The vehicle model: two axles, each with a friction circle. Forces are
// per kilogram of car, so they are accelerations.
namespace wreckon::sim::physics {

inline constexpr auto dt = static_cast<float>(step_s);

/// A car's motion, measured from where it began the turn so that floats are precise enough.
struct Body {
  float x, y;
  float cos, sin;  ///< of the heading
  float turned;    ///< radians since the turn began
  float vx, vy, spin;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y, cos, sin, turned, vx, vy, spin))

/// A vehicle under one move, for one turn.
struct Handling {
  float half_base;     ///< from the centre to each axle
  float yaw_response;  ///< rad/s² for each m/s² at an axle
  float steer;
  float lock;        ///< the tangent of the wheels' angle at full steer is the lesser of this
  float speed_lock;  ///< and this over the speed squared
  float gear;        ///< 1 forward, -1 in reverse
  float push;        ///< from the engine, along the gear
  float resistance;  ///< from the brakes and from rolling
  float drag;        ///< per speed squared
  float stopping;    ///< further resistance while the car rolls against its gear
  float drive;
  float top_speed;
  float min_speed;
  float grip;
  float front_load;  ///< share of the weight
  float rear_load;   ///< share of the weight, times the rear tyres' advantage
};
BOOST_DESCRIBE_STRUCT(Handling, (),
                      (half_base, yaw_response, steer, lock, speed_lock, gear, push, resistance,
                       drag, stopping, drive, top_speed, min_speed, grip, front_load, rear_load))

/// What the ground under a car leaves of its grip and top speed.
struct Footing {
  float grip, speed;
};
BOOST_DESCRIBE_STRUCT(Footing, (), (grip, speed))

/// What holds for the steps of one slice.
struct Slice {
  float wheel_cos, wheel_sin;
  float grip;
  float top_speed;
};
BOOST_DESCRIBE_STRUCT(Slice, (), (wheel_cos, wheel_sin, grip, top_speed))

Handling handling_of(const Vehicle& vehicle, const Body& start, Move move);
Body body_at(const Motion& motion);
Motion motion_of(const Body& body, const Pose& turn_start);

inline Footing footing_at(const Ground& ground, const Vehicle& vehicle, Vec2 position) {
  const content::Traction traction = ground.traction(*vehicle.tyres, position);
  return {static_cast<float>(traction.grip), static_cast<float>(traction.speed)};
}

inline Sample sample_of(const Body& body, const Pose& turn_start) {
  return {turn_start.position + Vec2{body.x, body.y},
          {body.cos, body.sin},
          turn_start.heading + body.turned};
}

// Unlike the standard ones, these take values, and so become one instruction for many cars.
[[gnu::always_inline]] inline float lesser(float a, float b) { return a < b ? a : b; }
[[gnu::always_inline]] inline float greater(float a, float b) { return a > b ? a : b; }

// Keeps divisions finite for a car at rest.
inline constexpr float nearly_zero = 1e-12F;

[[gnu::always_inline]] inline Slice begin_slice(const Body& body, const Handling& car,
                                                Footing footing) {
  const float speed_squared = body.vx * body.vx + body.vy * body.vy + nearly_zero;
  const float tangent = car.steer * lesser(car.lock, car.speed_lock / speed_squared);
  const float cos = 1.0F / std::sqrt(1.0F + tangent * tangent);
  return {cos, tangent * cos, car.grip * footing.grip, car.top_speed * footing.speed};
}

/// What engine, brakes and drag ask of the tyres at forward speed `ahead`.
[[gnu::always_inline]] inline float pedal_force(const Handling& car, const Slice& slice,
                                                float ahead) {
  constexpr float per_step = steps_per_turn;
  const float speed = car.gear * ahead;
  const float resistance =
      car.resistance + car.drag * speed * speed + (speed < 0.0F ? car.stopping : 0.0F);
  // Resistance stops a car, and never sends it the other way.
  float force = lesser(greater(-speed * per_step, car.push - resistance), car.push + resistance);
  force = lesser(force, greater((slice.top_speed - speed) * per_step, -car.drive));
  force = greater(force, lesser((car.min_speed - speed) * per_step, car.drive));
  return car.gear * force;
}

/// One step of the tyres' work on the velocities.
[[gnu::always_inline]] inline void apply_tyres(Body& body, const Handling& car,
                                               const Slice& slice) {
  // Sideways m/s² at an axle for each m/s that it slips. Much more would make a step overshoot.
  constexpr float stiffness = 15;
  const auto within = [](float limit, float a, float b) {
    return lesser(limit / std::sqrt(a * a + b * b + nearly_zero), 1.0F);
  };

  const float ahead = body.vx * body.cos + body.vy * body.sin;
  const float aside = body.vy * body.cos - body.vx * body.sin;
  const float swing = body.spin * car.half_base;
  const float pedal = pedal_force(car, slice, ahead);

  const float front_along = pedal * car.front_load;
  const float front_across =
      stiffness * (ahead * slice.wheel_sin - (aside + swing) * slice.wheel_cos);
  const float front_held = within(slice.grip * car.front_load, front_along, front_across);
  const float rear_along = pedal - front_along;
  const float rear_across = stiffness * (swing - aside);
  const float rear_held = within(slice.grip * car.rear_load, rear_along, rear_across);

  const float front_x =
      front_held * (front_along * slice.wheel_cos - front_across * slice.wheel_sin);
  const float front_y =
      front_held * (front_along * slice.wheel_sin + front_across * slice.wheel_cos);
  const float rear_y = rear_held * rear_across;
  const float x = front_x + rear_held * rear_along;
  const float y = front_y + rear_y;

  // The rear's advantage steadies the car, but must not take the whole past its stated grip. This
  // is grip over force, to first order and from below.
  const float limit = slice.grip * slice.grip;
  const float scale = lesser(2 * dt * limit / (limit + x * x + y * y), dt);

  // Left alone, a dying slip would sink into denormal numbers, which are slow.
  const auto settled = [](float v) { return v * v < nearly_zero ? 0.0F : v; };
  body.vx = settled(body.vx + scale * (x * body.cos - y * body.sin));
  body.vy = settled(body.vy + scale * (x * body.sin + y * body.cos));
  body.spin = settled(body.spin + dt * car.yaw_response * (front_y - rear_y));
}

/// One step of motion, as Box2D makes it when nothing is touching.
[[gnu::always_inline]] inline void coast(Body& body) {
  body.x += dt * body.vx;
  body.y += dt * body.vy;
  const float angle = dt * body.spin;
  body.turned += angle;
  // A step turns through so little that the series beat trigonometry at no loss.
  const float squared = angle * angle;
  const float cos = 1.0F - squared * (0.5F - squared * (1.0F / 24));
  const float sin = angle * (1.0F - squared * (1.0F / 6 - squared * (1.0F / 120)));
  const float old_cos = body.cos;
  body.cos = old_cos * cos - body.sin * sin;
  body.sin = old_cos * sin + body.sin * cos;
}

[[gnu::always_inline]] inline Body after_step(Body body, const Handling& car, const Slice& slice) {
  apply_tyres(body, car, slice);
  coast(body);
  return body;
}

}  // namespace wreckon::sim::physics
