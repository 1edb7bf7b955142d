// A plan is three turns, each with one steer and one acceleration. The accelerations follow from
// the line's speeds. The steers are fitted to the line by Gauss-Newton: first on a sketch of the
// car (a point with a friction circle), and then with the vehicle model flying the first turn.
#include "solver.hpp"

#include "approach.hpp"
#include "fit.hpp"
#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::ai::steering {
namespace {

constexpr std::size_t slices_per_stride = 2;
constexpr std::size_t strides_per_turn = slices / slices_per_stride;
constexpr double stride_s = slices_per_stride * sim::slice_s;
// The car's path answers the wheel this late, less the lead that its centre has on its rear axle.
constexpr double steering_lag_s = 0.07;
// Errors in later turns count for less, since they will be planned again.
constexpr std::array<double, turns_planned> turn_weights{1, 0.7, 0.2};
// An error in heading counts as the offset that it makes over this length, or this long.
constexpr double heading_lever_m = 2;
constexpr double heading_lever_s = 0.3;
// A car's rate of turn changes by up to this times its grip, over its length, in a second.
constexpr double yaw_agility = 1.3;
// A car that points away from its line slows until it can turn back in about this long.
constexpr double turn_back_s = 1.6;
// Braking lightens the rear, so that cornering takes this much more of its grip.
constexpr double trail_braking_load = 1.02;
// Beyond this the line is no guide to the fit, and the car simply turns toward it.
constexpr double lost_rad = 1;
// A smaller change of steer moves the car by a few centimetres, and is not worth a second flight.
constexpr double least_correction = 0.012;
constexpr double least_later_correction = 0.03;
constexpr double at_rest_speed = 0.15;
constexpr double on_line_m = 0.7;
// A car that ends its plan this far from where it meant to be is out of control.
constexpr double out_of_control_m = 2;

struct Sketch {
  Vec2 position;
  Vec2 course;  ///< the direction of travel
  double speed = 0;
  double curvature = 0;
};

Sketch sketch_of(const sim::Motion& motion) {
  constexpr double rolling_speed = 2;
  const Vec2 facing = direction(motion.pose.heading);
  const double forward = dot(motion.velocity, facing);
  if (forward < rolling_speed) return {motion.pose.position, facing, std::max(forward, 0.0)};
  const double speed = length(motion.velocity);
  return {motion.pose.position, motion.velocity / speed, speed, motion.spin / speed};
}

/// Good to a part in a thousand for the angles of one stride.
Vec2 turned(Vec2 vector, double angle) {
  return rotate(vector, {1 - square(angle) / 2, angle * (1 - square(angle) / 6)});
}

/// Works out the plan for one intent.
class Planner {
 public:
  Planner(const Situation& seen, const Intent& intent, const Sketch& start, Plan& plan)
      : seen_(seen),
        vehicle_(seen.vehicle),
        intent_(intent),
        line_(*intent.line),
        start_(start),
        approach_(intent, start.speed, start.course),
        plan_(plan),
        lost_(std::abs(astray(start, line_.start())) > lost_rad) {}

  /// Fits the steers to the line. Returns the most that one of them changed.
  double improve(const sim::Flight* flight) {
    Fit fit;
    roll_out(flight, &fit);
    return lost_ ? 0 : fit.apply(steers_, limits_);
  }

  /// Fills in the plan for the steers as they are.
  void trace(const sim::Flight& flight) { roll_out(&flight, nullptr); }

  sim::Move first_move() {
    const Controls controls = controls_for(0, start_, line_.start());
    const sim::Motion& motion = seen_.self.motion;
    const double mean_speed = std::max(0.0, start_.speed + controls.acceleration / 2);
    double throttle = vehicle_.throttle_for(controls.acceleration, mean_speed);
    if (start_.speed < at_rest_speed) {
      // Here the brake would be reverse, and it is the throttle that stops a car rolling back.
      const double backward = -dot(motion.velocity, start_.course);
      throttle = controls.acceleration > 0 ? std::max(throttle, 0.0) : 0;
      if (backward > at_rest_speed) {
        throttle = std::max(throttle, std::min(1.0, backward / vehicle_.chassis->brake));
      }
    }
    return {std::clamp(controls.steer, -1.0, 1.0), throttle};
  }

 private:
  struct Controls {
    double steer = 0;
    double acceleration = 0;
  };

  struct Stride {
    double swing = 0;  ///< radians for each unit of steer
    Vec2 pivot;
  };

  /// Drives the plan through, with `flight` as its first turn if there is one. Its errors go to
  /// `fit`, if there is one.
  void roll_out(const sim::Flight* flight, Fit* fit) {
    Sketch car = start_;
    LinePlace place = line_.start();
    // Steering swings the rest of the path about a pivot. For each turn's steer, these sum the
    // angles, and the pivots weighted by them.
    Steers swing{};
    std::array<Vec2, turns_planned> pivots{};
    for (std::size_t turn = 0; turn < turns_planned; ++turn) {
      const bool flown = turn == 0 && flight != nullptr;
      const Controls controls = controls_for(turn, car, place);
      for (std::size_t stride = 0; stride < strides_per_turn; ++stride) {
        const std::size_t slice = turn * slices + (stride + 1) * slices_per_stride;
        const Stride made = advance(car, controls, grip_at(car.position, place, place.point));
        swing[turn] += made.swing;
        pivots[turn] += (made.pivot - start_.position) * made.swing;
        if (flown) {
          car.position = flight->samples[slice - 1].position;
        } else if (flight != nullptr) {
          record(slice, car);
        }
        place = line_.locate(car.position, place.point);
        if (flown && stride + 1 == strides_per_turn) car = take_over(*flight, place);
        if (fit == nullptr) continue;
        Steers slopes{};
        for (std::size_t i = 0; i <= turn; ++i) {
          slopes[i] = dot(place.tangent, (car.position - start_.position) * swing[i] - pivots[i]);
        }
        const auto [offset_m, slope] = approach_.at(place.distance_m - line_.start().distance_m);
        fit->add(slopes, place.offset_m - offset_m, turn_weights[turn]);
        if (stride + 1 == strides_per_turn) {
          fit->add(swing, cross(place.tangent, car.course) - slope,
                   turn_weights[turn] * strides_per_turn *
                       square(std::max(heading_lever_m, heading_lever_s * car.speed)));
        }
      }
    }
    plan_.progress_m = place.distance_m - line_.start().distance_m;
    plan_.in_control =
        std::abs(place.offset_m - approach_.at(plan_.progress_m).first) < out_of_control_m &&
        grip_at(car.position, place, place.point) > 0.9 * line_.points()[place.point].grip;
    guessed_ = true;
  }

  /// Off the line, the ground may give less than the line counts on.
  double grip_at(Vec2 position, const LinePlace& place, std::size_t point) const {
    const double on_line = line_.points()[point].grip;
    if (std::abs(place.offset_m) < on_line_m) return on_line;
    return std::min(on_line, vehicle_.grip * seen_.ground.traction(*vehicle_.tyres, position).grip);
  }

  /// The angle from the car's course to one that would bring it onto the line.
  double astray(const Sketch& car, const LinePlace& place) const {
    const double closing_m = 8 + 2 * car.speed;
    const Vec2 wanted = rotate({closing_m, intent_.shift_m - place.offset_m}, place.tangent);
    const Vec2 local = unrotate(wanted, car.course);
    return local.x > 3 * std::abs(local.y) ? local.y / local.x : heading_of(local);
  }

  double speed_wanted(std::size_t turn, const Sketch& car, const LinePlace& place, double grip) {
    double most = infinity;
    const auto limit_to = [&](double speed, SpeedLimit limit) {
      if (speed >= most) return;
      most = speed;
      if (turn == 0) plan_.limit = limit;
    };
    limit_to(car.speed + vehicle_.drive, SpeedLimit::engine);
    limit_to(std::min(car.speed + intent_.most_acceleration, intent_.most_speed),
             SpeedLimit::intent);
    const double tightest_speed = std::sqrt(grip * vehicle_.chassis->turn_radius_m);
    limit_to(std::max(tightest_speed, grip * turn_back_s / std::abs(astray(car, place))),
             SpeedLimit::turning_back);
    if (intent_.behind != nullptr) {
      const Follower follower{place, car.speed, vehicle_.chassis->length_m / 2 + intent_.gap_m};
      limit_to(following_speed(line_, follower, *intent_.behind, turn), SpeedLimit::leader);
    }
    // The line's speeds are for its own grip.
    const double share =
        grip / line_.points()[line_.point_at(place.distance_m + car.speed / 2, place.point)].grip;
    limit_to(line_.speed_to_reach(place, car.speed, most, intent_.pace * std::sqrt(share)),
             SpeedLimit::line);
    return most;
  }

  /// The steer that ends the turn pointing along the line.
  double guess_steer(const Sketch& car, const LinePlace& place, double mean_speed) const {
    const std::span<const ReferencePoint> points = line_.points();
    // Beside a sharp kink, a place can measure as far behind its own point.
    const std::size_t last =
        std::max(place.point, line_.point_at(place.distance_m + mean_speed, place.point));
    double curvature = 0;
    for (std::size_t i = place.point; i <= last + 1; ++i) curvature += points[i].curvature;
    curvature /= static_cast<double>(last + 2 - place.point);
    return (curvature + astray(car, place) / mean_speed) /
           vehicle_.full_steer_curvature(mean_speed);
  }

  /// Shares the grip between steering and the pedals: steering comes before the throttle, and
  /// level with the brake.
  Controls controls_for(std::size_t turn, const Sketch& car, const LinePlace& place) {
    const double grip = grip_at(car.position + car.course * (car.speed / 2), place,
                                line_.point_at(place.distance_m + car.speed / 2, place.point));
    double acceleration = std::max(speed_wanted(turn, car, place, grip) - car.speed,
                                   -std::min(grip, vehicle_.chassis->brake));
    // Braking that would end at a crawl goes on to a stop.
    if (car.speed + acceleration < at_rest_speed) acceleration -= at_rest_speed;
    const double mean_speed = std::max(car.speed + acceleration / 2, 0.5);
    const double full_lateral = vehicle_.full_steer_curvature(mean_speed) * square(mean_speed);
    // More lock than the tyres can hold still turns the car in sooner.
    limits_[turn] = intent_.steering_first ? 1 : std::min(1.0, grip / full_lateral);
    if (!guessed_ || lost_) steers_[turn] = guess_steer(car, place, mean_speed);
    const double steer = steers_[turn] = std::clamp(steers_[turn], -limits_[turn], limits_[turn]);
    const double lateral = steer * full_lateral;
    if (acceleration >= 0 || intent_.steering_first) {
      const double spare = nav::spare_grip(grip, lateral);
      if (turn == 0 && acceleration > spare && spare < 0.8 * grip) plan_.limit = SpeedLimit::grip;
      return {steer, std::clamp(acceleration, -spare, spare)};
    }
    const double share = std::min(1.0, grip / length({acceleration, lateral * trail_braking_load}));
    return {steer * share, acceleration * share};
  }

  double lead_m(double speed) const {
    return vehicle_.chassis->wheelbase_m / 2 - steering_lag_s * speed;
  }

  Stride advance(Sketch& car, const Controls& controls, double grip) const {
    const double end_speed = std::clamp(car.speed + controls.acceleration * stride_s, 0.0,
                                        std::max(vehicle_.top_speed, car.speed));
    const double speed = (car.speed + end_speed) / 2;
    const double length_m = speed * stride_s;
    const double full = vehicle_.full_steer_curvature(speed);
    double curvature = controls.steer * full;
    if (std::abs(curvature) * square(speed) > grip) {
      curvature = std::copysign(grip / square(speed), curvature);
    }
    // The rate of turn takes time to change, and may not get there within the stride.
    const double most_change =
        yaw_agility * grip / vehicle_.chassis->length_m * stride_s / std::max(speed, 1.0);
    const double change = std::clamp(curvature - car.curvature, -most_change, most_change);
    curvature = car.curvature + change;
    const double half_turn =
        (curvature - change * std::abs(change) / (2 * most_change)) * length_m / 2;
    const Vec2 chord = turned(car.course, half_turn + change * lead_m(speed));
    const Vec2 pivot = car.position + chord * (length_m / 2 - lead_m(speed));
    car = {car.position + chord * length_m, turned(chord, half_turn), end_speed, curvature};
    return {full * length_m, pivot};
  }

  void record(std::size_t slice, const Sketch& car) {
    const Placement& last = plan_.trajectory[slice - slices_per_stride];
    const Vec2 facing = turned(car.course, -car.curvature * lead_m(car.speed));
    const Vec2 bulge = (last.facing - facing) * (car.speed * stride_s / 8);
    plan_.trajectory[slice - 1] = {lerp(last.position, car.position, 0.5) + bulge,
                                   lerp(last.facing, facing, 0.5)};
    plan_.trajectory[slice] = {car.position, facing};
  }

  Sketch take_over(const sim::Flight& flight, const LinePlace& end) {
    plan_.end_speed = length(flight.end.velocity);
    plan_.excess_speed = plan_.end_speed - line_.points()[end.point].speed;
    for (std::size_t i = 0; i < slices; ++i) {
      plan_.trajectory[i + 1] = {flight.samples[i].position, flight.samples[i].facing};
    }
    const double sideways = cross(flight.samples.back().facing, flight.end.velocity);
    plan_.skid_speed = std::abs(sideways - flight.end.spin * vehicle_.chassis->wheelbase_m / 2);
    return sketch_of(flight.end);
  }

  const Situation& seen_;
  const sim::Vehicle& vehicle_;
  const Intent& intent_;
  const ReferenceLine& line_;
  Sketch start_;
  Approach approach_;
  Plan& plan_;
  bool lost_;
  bool guessed_ = false;
  Steers steers_{};
  Steers limits_{};
};

}  // namespace

void solve(const Situation& seen, std::span<const Intent> intents, std::span<Plan> plans) {
  const sim::Motion& motion = seen.self.motion;
  const Sketch start = sketch_of(motion);
  const Placement here{motion.pose.position, direction(motion.pose.heading)};
  const std::size_t count = intents.size();
  std::array<std::optional<Planner>, sim::flights_at_once> planners;
  std::array<sim::Attempt, sim::flights_at_once> attempts;
  std::array<sim::Flight, sim::flights_at_once> flights;
  const auto fly_all = [&] {
    for (std::size_t i = 0; i < count; ++i)
      attempts[i] = {&seen.vehicle, motion, planners[i]->first_move()};
    sim::fly(seen.ground, std::span(attempts).first(count), flights);
  };

  for (std::size_t i = 0; i < count; ++i) {
    plans[i].trajectory[0] = here;
    planners[i].emplace(seen, intents[i], start, plans[i]).improve(nullptr);
  }
  fly_all();
  bool has_changed = false;
  std::array<double, sim::flights_at_once> corrections{};
  for (std::size_t i = 0; i < count; ++i) {
    corrections[i] = planners[i]->improve(&flights[i]);
    has_changed |=
        std::abs(planners[i]->first_move().steer - attempts[i].move.steer) > least_correction;
  }
  if (has_changed) fly_all();
  for (std::size_t i = 0; i < count; ++i) {
    if (has_changed || corrections[i] > least_later_correction) planners[i]->trace(flights[i]);
    plans[i].move = attempts[i].move;
  }
}

}  // namespace wreckon::ai::steering
