#include "navigation/follower.hpp"

#include <fmt/format.h>

#include "look_ahead/forecast.hpp"
#include "look_ahead/stopping.hpp"
#include "wreckon/ai/pilot.hpp"
#include "wreckon/nav/fields.hpp"

// A move holds for a whole second, so feedback gains would weave. Instead the vehicle model is run
// to find the steer that ends the turn closest to the route, at the highest speed that is safe.
namespace wreckon::ai::navigation {
namespace {

constexpr double cruising_speed = 15;
constexpr double traffic_speed = 4.5;
constexpr double pushing_speed = 3;
constexpr double resting_speed = 0.3;
constexpr double rebound_speed = 4;
constexpr double cornering_grip_share = 0.78;
constexpr double braking_grip_share = 0.75;

/// A slow car may graze things, as it must when it starts against one. A fast one would be stopped
/// dead by a corner.
constexpr Margins slow_margins{.wall_m = -0.06, .car_m = -0.06, .object_m = 0.05};
constexpr Margins fast_margins{.wall_m = 0.02, .car_m = 0.1, .object_m = 0.05};
// How far it may stray from the route before it slows down, in a tight place and in the open.
constexpr double tight_tolerance_m = 0.55;
constexpr double open_tolerance_m = 1.2;
/// Of the speed that the route allows: tried in turn until one is safe and accurate.
constexpr std::array speed_shares{1.0, 0.75, 0.5, 0.3, 0.12, 0.0};

/// So little of a run is not worth another turn. It is less in the short runs of a tight place.
double near_enough(double speed) {
  constexpr double least_m = 0.02;
  constexpr double most_m = 0.3;
  constexpr double worth_s = 0.2;
  return std::min(most_m, least_m + worth_s * std::abs(speed));
}

struct Place {
  double along_m = 0;
  double aside_m = 0;  ///< to the left
  double skew = 0;     ///< of the heading, anticlockwise
};

/// The route up to its first change of direction, carried straight on beyond its end.
class Run {
 public:
  Run(const nav::Route& route, const nav::CarShape& car)
      : route_(route.first_run()), car_(car), length_m_(route_.length_m()) {}

  nav::Gear gear() const { return route_.arcs.front().gear(); }
  double length_m() const { return length_m_; }
  std::span<const nav::Arc> arcs() const { return route_.arcs; }

  Place locate(const Pose& centre, double guess_m) const {
    const Vec2 axle = car_.axle_at(centre).position;
    Place place{guess_m};
    for (int round = 0; round < 3; ++round) {
      const Pose there = pose_at(place.along_m);
      const Vec2 off = unrotate(axle - there.position, direction(there.heading));
      place = {place.along_m + gear() * off.x, off.y, wrap_angle(centre.heading - there.heading)};
    }
    return place;
  }

 private:
  Pose pose_at(double along_m) const {
    Pose pose = route_.start;
    for (const nav::Arc& arc : route_.arcs) {
      if (along_m <= arc.length_m()) return nav::after(pose, arc.cut_to(along_m));
      pose = nav::after(pose, arc);
      along_m -= arc.length_m();
    }
    return nav::after(pose, {0, gear() * along_m});
  }

  nav::Route route_;
  nav::CarShape car_;
  double length_m_;
};

class RouteFollower {
 public:
  RouteFollower(const Situation& seen, const nav::Route& route, const Following& following)
      : seen_(seen),
        look_(seen),
        chassis_(*seen.vehicle.chassis),
        run_(route, nav::shape_of(chassis_)),
        following_(following),
        stops_(following.stop_at_end || route.direction_changes() > 0 || run_.gear() < 0),
        rebounds_(run_.gear() < 0 && route.direction_changes() > 0),
        grip_(seen.vehicle.grip *
              seen.ground.traction(*seen.vehicle.tyres, seen.self.position()).grip),
        braking_(braking_grip_share * std::min(grip_, chassis_.brake)) {
    for (Obstacle& obstacle : look_.obstacles()) {
      const Vec2 onward = direction(seen.self.motion.pose.heading) * run_.gear();
      const bool follows = obstacle.is_moving() &&
                           dot(unit(obstacle.car->motion.velocity), onward) > same_way_cosine &&
                           dot(obstacle.car->position() - seen.self.position(), onward) < 0;
      // A car that follows has to miss us, and braking would only make that harder.
      if ((follows && seen.self.speed() > pushing_speed) ||
          (following.pushing && (obstacle.driven() || obstacle.object != nullptr))) {
        obstacle.last_slice = 0;
      } else if (obstacle.driven() && obstacle.car->speed() > pushing_speed &&
                 obstacle.car->speed() < hard_crash_speed) {
        // It will have made new plans by the second turn.
        obstacle.last_slice = slices;
      }
    }
  }

  RouteStep step() const {
    const Start now{{seen_.self.motion}, run_.locate(seen_.self.motion.pose, 0).along_m};
    const double fastest = fastest_end_speed(now.along_m, speed_of(seen_.self.motion));
    const double room_m =
        seen_.atlas.fields().clear_radius(seen_.self.position()) - chassis_.width_m;
    const double tolerance_m = std::clamp(room_m / 2, tight_tolerance_m, open_tolerance_m);

    std::optional<Trial> best;
    std::optional<Contact> feared;
    for (const double share : speed_shares) {
      // Stopping is only ever the last resort.
      if (share == 0 && (best || seen_.self.speed() < resting_speed)) break;
      const Trial trial = solve(now, fastest * share);
      const auto risk = risk_of(trial);
      if (!feared) feared = risk;
      if (!risk) {
        constexpr double worth_slowing = 0.45;
        if (!best || trial.error_m < worth_slowing * best->error_m) best = trial;
        if (best->error_m <= tolerance_m) break;
      }
      if (fastest == 0) break;
    }
    const bool blocked = !best && speed_in_traffic() > 0 && seen_.self.speed() < resting_speed;
    if (!best) best = solve(now, 0, run_.gear() > 0 ? chassis_.brake : 0);

    look_.explain(best->candidate.path);
    if (feared && seen_.explanation != nullptr) {
      seen_.explanation->why +=
          fmt::format("; {} in the way in {:.1f} s", describe(*feared), feared->t);
    }
    return {best->candidate.move, best->candidate.end.pose, best->place.along_m, ends_run(*best),
            blocked};
  }

 private:
  struct Trial {
    Candidate candidate;
    Place place;
    double error_m = 0;
    std::optional<Contact> contact;
  };
  struct Start {
    Origin origin;
    double along_m = 0;
  };

  double speed_of(const sim::Motion& motion) const { return run_.gear() * forward_speed(motion); }

  /// A route pays no heed to which side of the road is the car's own. So it goes slowly toward
  /// another car, and stands still, where that can be counted on, until a fast one is by.
  double speed_in_traffic() const {
    constexpr double nudging_speed = 2.2;
    constexpr double fast_speed = 10;
    constexpr double passing_s = 3;
    constexpr double near_m = 14;
    // Any faster, and a car that strays from its route has to stop before it can plan again.
    constexpr double wary_speed = 8.5;
    double most = infinity;
    for (const Obstacle& obstacle : look_.obstacles()) {
      const Vec2 apart = obstacle.forecast[0].position - seen_.self.position();
      if (obstacle.driven() || length(apart) < 2 * near_m) most = std::min(most, wary_speed);
      if (!obstacle.driven()) continue;
      const Vec2 local = unrotate(apart, direction(seen_.self.motion.pose.heading) * run_.gear());
      const bool comes_near = obstacle.is_moving() && dot(apart, obstacle.car->motion.velocity) < 0;
      if (local.x > 0 && std::abs(local.y) < (comes_near ? 2 : 1) * chassis_.length_m) {
        // It may stop, or set off toward us.
        const double room_m = std::max(0.0, local.x - 2 * chassis_.length_m - seen_.self.speed());
        most = std::min(most, std::sqrt(square(nudging_speed) + braking_ * room_m / 2));
      }
      if (!obstacle.is_moving()) continue;
      const Vec2 velocity = obstacle.car->motion.velocity;
      if (dot(apart, velocity) >= 0 || !is_close(seen_, *obstacle.car)) continue;
      const bool ahead = dot(apart, direction(seen_.self.motion.pose.heading)) * run_.gear() > 0;
      if (ahead) most = std::min(most, traffic_speed);
      const bool going_its_way =
          run_.gear() * dot(unit(velocity), direction(seen_.self.motion.pose.heading)) >
          same_way_cosine;
      if (length(velocity) > fast_speed && !going_its_way &&
          distance(Segment{apart, apart + velocity * passing_s}, Vec2{}) < near_m)
        return 0;
    }
    return most;
  }

  bool ends_run(const Trial& trial) const {
    const double speed = speed_of(trial.candidate.end);
    const double left_m =
        run_.length_m() - trial.place.along_m - (rebounds_ ? square(speed) / (2 * braking_) : 0);
    const double slow_enough = rebounds_ ? rebound_speed + resting_speed : resting_speed;
    return left_m < 1.5 * near_enough(seen_.self.speed() + speed) &&
           (!stops_ || speed < slow_enough);
  }

  /// The highest speed to end this turn at, which leaves room to slow to `limit` by `ahead_m`.
  double speed_allowing(double limit, double ahead_m, double speed) const {
    const double spare_m = ahead_m - speed / 2;
    const double gradual =
        std::sqrt(std::max(0.0, square(braking_ / 2) + square(limit) + 2 * braking_ * spare_m)) -
        braking_ / 2;
    if (limit > 0) return std::max(limit, gradual);
    // Stopping takes a whole turn, in which the car covers half its speed.
    return spare_m < near_enough(speed) ? 0 : std::min(gradual, spare_m);
  }

  double fastest_end_speed(double along_m, double speed) const {
    double most =
        std::min(std::min(following_.pushing ? pushing_speed : cruising_speed, speed_in_traffic()),
                 std::max(speed, 0.0) + std::min(seen_.vehicle.drive, 0.8 * grip_));
    if (run_.gear() < 0) most = std::min(most, chassis_.reverse_speed);
    double ahead_m = -along_m;
    for (const nav::Arc& arc : run_.arcs()) {
      // A short arc is only a kink, and is rounded off over the length of a turn's travel.
      const double bend =
          std::abs(arc.curvature) * std::min(1.0, arc.length_m() / chassis_.length_m);
      if (bend > 0 && ahead_m + arc.length_m() > 0) {
        const double limit = std::sqrt(cornering_grip_share * grip_ / bend);
        most = std::min(most, speed_allowing(limit, ahead_m, speed));
      }
      ahead_m += arc.length_m();
    }
    if (rebounds_) {
      const double spare_m = std::max(0.0, ahead_m - speed / 2);
      const double last = braking_ * (std::sqrt(0.25 + 2 * spare_m / braking_) - 0.5);
      if (last <= rebound_speed) return std::min(most, last);
    }
    return stops_ ? std::min(most, speed_allowing(0, ahead_m, speed)) : most;
  }

  /// `acceleration` and `speed` are along the run's gear.
  double throttle_for(double acceleration, double speed) const {
    const double throttle = seen_.vehicle.throttle_for(acceleration, std::abs(speed));
    // Braking a car that is all but at rest would send it the other way.
    constexpr double creeping_speed = 0.15;
    return throttle < 0 && speed < creeping_speed ? 0 : run_.gear() * throttle;
  }

  /// The move that best tracks the run from `start`, and ends at about `end_speed`.
  Trial solve(const Start& start, double end_speed, double least_braking = 0) const {
    const double speed = speed_of(start.origin.motion);
    double acceleration = end_speed - speed;
    const bool stopping = end_speed == 0 && run_.gear() > 0 && speed >= 0;
    // A car that overshoots rest, and rolls forward, has to spend a turn before it can reverse.
    constexpr double barely_reversing = 0.04;
    if (run_.gear() < 0) end_speed = std::max(end_speed, barely_reversing);
    if (stopping) {
      const double left_m = stops_ ? std::max(run_.length_m() - start.along_m, 0.01) : infinity;
      acceleration = -std::max({speed * 1.02, square(speed) / (2 * left_m), least_braking});
    }
    const double travel_m = std::max(0.0, speed + end_speed) / 2;

    Trial best;
    double middle = 0;
    for (const double spread : {1.0, 0.22, 0.05}) {
      const double throttle = throttle_for(acceleration, speed);
      best = best_steer(start, travel_m, throttle, middle, spread);
      middle = best.candidate.move.steer;
      const double lacking = end_speed - speed_of(best.candidate.end);
      acceleration += stopping ? 1.5 * std::min(lacking, 0.0) : lacking;
    }
    return best;
  }

  /// Of the steers within `spread` of `middle`, the closest to the run that hits nothing.
  Trial best_steer(const Start& start, double travel_m, double throttle, double middle,
                   double spread) const {
    std::array<sim::Move, sim::flights_at_once> moves;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const double share = 2.0 * static_cast<double>(i) / (moves.size() - 1) - 1;
      moves[i] = {std::clamp(middle + spread * share, -1.0, 1.0), throttle};
    }
    const auto candidates = candidates_of(seen_.ground, seen_.vehicle, start.origin, moves);

    // Zeroing the offset that is due half a turn on brings the car onto the route in two turns.
    const double lead_m = std::max(travel_m, chassis_.wheelbase_m) / 2;
    constexpr double skew_weight = 0.1;
    std::array<Trial, sim::flights_at_once> trials;
    std::array<std::pair<double, std::size_t>, sim::flights_at_once> misses;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const Place place = run_.locate(candidates[i].end.pose, start.along_m + travel_m);
      const double swing_m = run_.gear() * lead_m * place.skew;
      misses[i] = {square(place.aside_m + swing_m) + skew_weight * square(swing_m), i};
      trials[i] = {candidates[i], place, std::abs(place.aside_m) + std::abs(swing_m)};
    }
    std::ranges::sort(misses);
    for (const auto& [miss, i] : std::span(misses).first(misses.size() / 2)) {
      trials[i].contact = look_.first_harm(
          candidates[i].sweep(), travel_m > hard_crash_speed ? fast_margins : slow_margins);
      if (!trials[i].contact) return trials[i];
    }
    return trials[misses.front().second];
  }

  /// What it hits, or would hit if it braked through the next turn.
  std::optional<Contact> risk_of(const Trial& trial) const {
    if (trial.contact) return trial.contact;
    const double speed = speed_of(trial.candidate.end);
    constexpr double harmless_speed = 0.5;
    if (speed < harmless_speed || (rebounds_ && ends_run(trial))) return std::nullopt;
    const Trial next =
        solve({after(trial.candidate), trial.place.along_m}, std::max(0.0, speed - braking_));
    if (next.contact) return next.contact;
    const std::array<Placement, 2> standing{next.candidate.path.back(), next.candidate.path.back()};
    for (const Sweep& sweep : {trial.candidate.sweep(), next.candidate.sweep(),
                               Sweep{standing, next.candidate.half_size, checked_slices, slices}}) {
      if (const auto contact = fast_car_near(sweep)) return contact;
    }
    return std::nullopt;
  }

  /// A car that pulls out in front of a fast one leaves it no time to brake.
  std::optional<Contact> fast_car_near(const Sweep& sweep) const {
    constexpr Margins wide{.car_m = 1.5};
    for (const Obstacle& obstacle : look_.obstacles()) {
      if (!obstacle.is_moving()) continue;
      const auto contact = LookAhead::contact_with(obstacle, sweep, wide);
      if (contact && contact->closing_speed > hard_crash_speed) return contact;
    }
    return std::nullopt;
  }

  const Situation& seen_;
  LookAhead look_;
  const content::Chassis& chassis_;
  Run run_;
  Following following_;
  bool stops_;
  /// Forward throttle stops a reversing car and sets it off in one turn, so it need not end at
  /// rest.
  bool rebounds_;
  double grip_;
  double braking_;
};

}  // namespace

RouteStep follow(const Situation& seen, const nav::Route& route, const Following& following) {
  return RouteFollower(seen, route, following).step();
}

}  // namespace wreckon::ai::navigation
