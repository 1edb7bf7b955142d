#include "navigation/follower.hpp"

#include "navigation/blockers.hpp"
#include "wreckon/nav/fields.hpp"

// A move holds for a whole second, so feedback gains would weave. Instead the vehicle model is run
// to find the steer that ends the turn closest to the route, at the highest speed that is safe.
namespace wreckon::ai::navigation {
namespace {

constexpr double cruising_speed = 15;
constexpr double pushing_speed = 3;
constexpr double resting_speed = 0.3;
constexpr double rebound_speed = 4;
constexpr double cornering_grip_share = 0.78;
constexpr double braking_grip_share = 0.75;

/// A car may graze a wall by this much, as it must when it starts against one.
constexpr double graze_m = 0.06;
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

class Follower {
 public:
  Follower(const Situation& seen, const nav::Route& route, const Following& following)
      : seen_(seen),
        chassis_(*seen.vehicle.chassis),
        run_(route, nav::shape_of(chassis_)),
        following_(following),
        stops_(following.stop_at_end || route.direction_changes() > 0 || run_.gear() < 0),
        rebounds_(run_.gear() < 0 && route.direction_changes() > 0),
        grip_(seen.vehicle.grip *
              seen.ground.traction(*seen.vehicle.tyres, seen.self.position()).grip),
        braking_(braking_grip_share * std::min(grip_, chassis_.brake)) {
    const double range_m = 3 * cruising_speed;
    for (const sim::Car* car : seen.view.cars) {
      if (is_no_obstacle(seen.self, *car) || (following.pushing && car->drivable())) continue;
      const double reach_m = range_m + 2 * car->speed();
      if (distance(car->position(), seen.self.position()) < reach_m) neighbours_.push_back(car);
    }
  }

  Stride stride() const {
    const Origin now{seen_.self.motion, run_.locate(seen_.self.motion.pose, 0).along_m, 0};
    const double fastest = fastest_end_speed(now.along_m, speed_of(now.motion));
    const double room_m =
        seen_.atlas.fields().clear_radius(seen_.self.position()) - chassis_.width_m;
    const double tolerance_m = std::clamp(room_m / 2, tight_tolerance_m, open_tolerance_m);

    std::optional<Trial> best;
    for (const double share : speed_shares) {
      // Stopping is only ever the last resort.
      if (share == 0 && (best || seen_.self.speed() < resting_speed)) break;
      const Trial trial = solve(now, fastest * share);
      if (is_safe(trial)) {
        constexpr double worth_slowing = 0.45;
        if (!best || trial.error_m < worth_slowing * best->error_m) best = trial;
        if (best->error_m <= tolerance_m) break;
      }
      if (fastest == 0) break;
    }
    const bool blocked = !best && seen_.self.speed() < resting_speed;
    if (!best) best = solve(now, 0, run_.gear() > 0 ? chassis_.brake : 0);

    return {best->move, best->flight, best->place.along_m, ends_run(*best), blocked};
  }

 private:
  struct Trial {
    sim::Move move;
    sim::Flight flight;
    Place place;
    double error_m = 0;
    bool hits = false;
  };
  /// Where and when a turn begins.
  struct Origin {
    sim::Motion motion;
    double along_m = 0;
    double time_s = 0;
  };

  double speed_of(const sim::Motion& motion) const { return run_.gear() * forward_speed(motion); }

  bool ends_run(const Trial& trial) const {
    const double speed = speed_of(trial.flight.end);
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
    double most = std::min(following_.pushing ? pushing_speed : cruising_speed,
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
  Trial solve(const Origin& start, double end_speed, double least_braking = 0) const {
    const double speed = speed_of(start.motion);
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
      middle = best.move.steer;
      const double lacking = end_speed - speed_of(best.flight.end);
      acceleration += stopping ? 1.5 * std::min(lacking, 0.0) : lacking;
    }
    return best;
  }

  /// Of the steers within `spread` of `middle`, the closest to the run that hits nothing.
  Trial best_steer(const Origin& start, double travel_m, double throttle, double middle,
                   double spread) const {
    std::array<sim::Attempt, sim::flights_at_once> attempts;
    std::array<sim::Flight, sim::flights_at_once> flights;
    for (std::size_t i = 0; i < attempts.size(); ++i) {
      const double share = 2.0 * static_cast<double>(i) / (attempts.size() - 1) - 1;
      attempts[i] = {start.motion, {std::clamp(middle + spread * share, -1.0, 1.0), throttle}};
    }
    sim::fly(seen_.ground, seen_.vehicle, attempts, flights);

    // Zeroing the offset that is due half a turn on brings the car onto the route in two turns.
    const double lead_m = std::max(travel_m, chassis_.wheelbase_m) / 2;
    constexpr double skew_weight = 0.1;
    std::array<Trial, sim::flights_at_once> trials;
    std::array<std::pair<double, std::size_t>, sim::flights_at_once> misses;
    for (std::size_t i = 0; i < attempts.size(); ++i) {
      const Place place = run_.locate(flights[i].end.pose, start.along_m + travel_m);
      const double swing_m = run_.gear() * lead_m * place.skew;
      misses[i] = {square(place.aside_m + swing_m) + skew_weight * square(swing_m), i};
      trials[i] = {attempts[i].move, flights[i], place,
                   std::abs(place.aside_m) + std::abs(swing_m)};
    }
    std::ranges::sort(misses);
    for (const auto& [miss, i] : std::span(misses).first(misses.size() / 2)) {
      if (!hits_something(flights[i], start.time_s)) return trials[i];
    }
    Trial& closest = trials[misses.front().second];
    closest.hits = true;
    return closest;
  }

  bool hits_something(const sim::Flight& flight, double start_s) const {
    const content::Catalogue& catalogue = seen_.setting.catalogue;
    for (int slice = 0; slice < sim::slices_per_turn; ++slice) {
      const Box body = sim::body_of(chassis_, flight.samples[slice]).grown(-graze_m);
      const bool near_a_wall = seen_.atlas.fields().clear_radius(body.centre) < body.radius();
      if (near_a_wall && seen_.setting.terrain.blocks(body)) return true;
      const double time_s = start_s + (slice + 1) * sim::slice_s;
      for (const sim::Car* car : neighbours_) {
        // Moving cars will have made new plans by the second turn.
        if (start_s > 0 && car->drivable() && car->speed() > pushing_speed) continue;
        Box other = sim::body_of(catalogue, *car);
        other.centre += car->motion.velocity * time_s;
        if (overlaps(body, other)) return true;
      }
    }
    return false;
  }

  /// It hits nothing, and could brake through the next turn without hitting anything.
  bool is_safe(const Trial& trial) const {
    if (trial.hits) return false;
    const double speed = speed_of(trial.flight.end);
    constexpr double harmless_speed = 0.5;
    if (speed < harmless_speed || (rebounds_ && ends_run(trial))) return true;
    const Origin next{trial.flight.end, trial.place.along_m, 1};
    return !solve(next, std::max(0.0, speed - braking_)).hits;
  }

  const Situation& seen_;
  const content::Chassis& chassis_;
  Run run_;
  Following following_;
  bool stops_;
  /// Forward throttle stops a reversing car and sets it off in one turn, so it need not end at
  /// rest.
  bool rebounds_;
  double grip_;
  double braking_;
  std::vector<const sim::Car*> neighbours_;
};

}  // namespace

Stride follow(const Situation& seen, const nav::Route& route, const Following& following) {
  return Follower(seen, route, following).stride();
}

}  // namespace wreckon::ai::navigation
