#pragma once

#include "lanes.hpp"
#include "wreckon/sim/vehicle.hpp"

// The vehicle model: two axles, each with a friction circle. `Real` is float or Lanes. Forces are
// per kilogram of car, so they are accelerations.
namespace wreckon::sim::physics {

inline constexpr auto dt = static_cast<float>(step_s);

/// A car's motion, measured from where it began the turn so that floats are precise enough.
template <class Real>
struct Body {
  Real x, y;
  Real cos, sin;  ///< of the heading
  Real turned;    ///< radians since the turn began
  Real vx, vy, spin;
};

/// A vehicle under one move, for one turn.
template <class Real>
struct Handling {
  Real half_base;     ///< from the centre to each axle
  Real yaw_response;  ///< rad/s² for each m/s² at an axle
  Real steer;
  Real lock;        ///< the tangent of the wheels' angle at full steer is the lesser of this
  Real speed_lock;  ///< and this over the speed squared
  Real gear;        ///< 1 forward, -1 in reverse
  Real push;        ///< from the engine, along the gear
  Real resistance;  ///< from the brakes and from rolling
  Real drag;        ///< per speed squared
  Real stopping;    ///< further resistance while the car rolls against its gear
  Real drive;
  Real top_speed;
  Real min_speed;
  Real grip;
  Real front_load;  ///< share of the weight
  Real rear_load;   ///< share of the weight, times the rear tyres' advantage
};

/// What the ground under a car leaves of its grip and top speed.
template <class Real>
struct Footing {
  Real grip, speed;
};

/// What holds for the steps of one slice.
template <class Real>
struct Slice {
  Real wheel_cos, wheel_sin;
  Real grip;
  Real top_speed;
};

Handling<float> handling_of(const Vehicle& vehicle, const Body<float>& start, Move move);
Body<float> body_at(const Motion& motion);
Motion motion_of(const Body<float>& body, const Pose& turn_start);

inline Footing<float> footing_at(const Ground& ground, const Vehicle& vehicle, Vec2 position) {
  const content::Traction traction = ground.traction(*vehicle.tyres, position);
  return {static_cast<float>(traction.grip), static_cast<float>(traction.speed)};
}

inline Body<float> lane_of(const Body<Lanes>& b, std::size_t i) {
  return {b.x[i], b.y[i], b.cos[i], b.sin[i], b.turned[i], b.vx[i], b.vy[i], b.spin[i]};
}

inline Sample sample_of(const Body<float>& body, const Pose& turn_start) {
  return {turn_start.position + Vec2{body.x, body.y},
          {body.cos, body.sin},
          turn_start.heading + body.turned};
}

// Keeps divisions finite for a car at rest.
inline constexpr float nearly_zero = 1e-12F;

template <class Real>
Slice<Real> begin_slice(const Body<Real>& body, const Handling<Real>& car, Footing<Real> footing) {
  const Real speed_squared = body.vx * body.vx + body.vy * body.vy + nearly_zero;
  const Real tangent = car.steer * lesser(car.lock, car.speed_lock / speed_squared);
  const Real cos = 1.0F / root(1.0F + tangent * tangent);
  return {cos, tangent * cos, car.grip * footing.grip, car.top_speed * footing.speed};
}

/// What engine, brakes and drag ask of the tyres at forward speed `ahead`.
template <class Real>
[[gnu::always_inline]] inline Real pedal_force(const Handling<Real>& car, const Slice<Real>& slice,
                                               Real ahead) {
  constexpr float per_step = steps_per_turn;
  const Real speed = car.gear * ahead;
  const Real resistance =
      car.resistance + car.drag * speed * speed + (speed < 0.0F ? car.stopping : Real{});
  // Resistance stops a car, and never sends it the other way.
  Real force = lesser(greater(-speed * per_step, car.push - resistance), car.push + resistance);
  force = lesser(force, greater((slice.top_speed - speed) * per_step, -car.drive));
  force = greater(force, lesser((car.min_speed - speed) * per_step, car.drive));
  return car.gear * force;
}

/// One step of the tyres' work on the velocities.
template <class Real>
[[gnu::always_inline]] inline void apply_tyres(Body<Real>& body, const Handling<Real>& car,
                                               const Slice<Real>& slice) {
  // Sideways m/s² at an axle for each m/s that it slips. Much more would make a step overshoot.
  constexpr float stiffness = 15;
  const auto within = [](Real limit, Real a, Real b) {
    return lesser(limit / root(a * a + b * b + nearly_zero), constant<Real>(1));
  };

  const Real ahead = body.vx * body.cos + body.vy * body.sin;
  const Real aside = body.vy * body.cos - body.vx * body.sin;
  const Real swing = body.spin * car.half_base;
  const Real pedal = pedal_force(car, slice, ahead);

  const Real front_along = pedal * car.front_load;
  const Real front_across =
      stiffness * (ahead * slice.wheel_sin - (aside + swing) * slice.wheel_cos);
  const Real front_held = within(slice.grip * car.front_load, front_along, front_across);
  const Real rear_along = pedal - front_along;
  const Real rear_across = stiffness * (swing - aside);
  const Real rear_held = within(slice.grip * car.rear_load, rear_along, rear_across);

  const Real front_x =
      front_held * (front_along * slice.wheel_cos - front_across * slice.wheel_sin);
  const Real front_y =
      front_held * (front_along * slice.wheel_sin + front_across * slice.wheel_cos);
  const Real rear_y = rear_held * rear_across;
  const Real x = front_x + rear_held * rear_along;
  const Real y = front_y + rear_y;

  // The rear's advantage steadies the car, but must not take the whole past its stated grip. This
  // is grip over force, to first order and from below.
  const Real limit = slice.grip * slice.grip;
  const Real scale = lesser(2 * dt * limit / (limit + x * x + y * y), constant<Real>(dt));

  // Left alone, a dying slip would sink into denormal numbers, which are slow.
  const auto settled = [](Real v) { return v * v < nearly_zero ? Real{} : v; };
  body.vx = settled(body.vx + scale * (x * body.cos - y * body.sin));
  body.vy = settled(body.vy + scale * (x * body.sin + y * body.cos));
  body.spin = settled(body.spin + dt * car.yaw_response * (front_y - rear_y));
}

/// One step of motion, as Box2D makes it when nothing is touching.
template <class Real>
[[gnu::always_inline]] inline void coast(Body<Real>& body) {
  body.x += dt * body.vx;
  body.y += dt * body.vy;
  const Real angle = dt * body.spin;
  body.turned += angle;
  // A step turns through so little that the series beat trigonometry at no loss.
  const Real squared = angle * angle;
  const Real cos = 1.0F - squared * (0.5F - squared * (1.0F / 24));
  const Real sin = angle * (1.0F - squared * (1.0F / 6 - squared * (1.0F / 120)));
  const Real old_cos = body.cos;
  body.cos = old_cos * cos - body.sin * sin;
  body.sin = old_cos * sin + body.sin * cos;
}

}  // namespace wreckon::sim::physics
