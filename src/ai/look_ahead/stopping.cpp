#include "stopping.hpp"

#include <fmt/format.h>

#include "wreckon/ai/pilot.hpp"
#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::ai {
namespace {

// A car that is still turning as it brakes does not get all of its grip.
constexpr double share_of_full_braking = 0.85;

// clang-format off
constexpr std::array<sim::Move, sim::flights_at_once> ways_to_stop{{
    {0, -1}, {-0.25, -0.9}, {0.25, -0.9}, {-0.6, -0.6}, {0.6, -0.6}, {-1, -0.1}, {1, -0.1},
    {0, -0.5}}};
// clang-format on

/// Calls `place(travel_m)` for each step of a stop from `speed`.
template <class Place>
BrakingPath braking_path(const Situation& seen, const Placement& start, double speed,
                         std::size_t first_slice, Place place) {
  constexpr double usual_steps = 12;
  const double stop_s = speed / braking_at(seen, start.position);
  BrakingPath stop{
      {start}, first_slice, 2 + static_cast<std::size_t>(stop_s / usual_steps / sim::slice_s)};
  while (speed > 0 && stop.path.size() < stop.path.capacity()) {
    const double braking = braking_at(seen, stop.path.back().position);
    const double slower = std::max(0.0, speed - braking * time_of(stop.stride));
    stop.path.push_back(place((square(speed) - square(slower)) / (2 * braking)));
    speed = slower;
  }
  return stop;
}

/// A car that is turning or sliding does not brake in a straight line at once.
bool is_settled(const sim::Motion& motion) {
  constexpr double most_drift = 0.7;
  const double slip = cross(direction(motion.pose.heading), motion.velocity);
  return std::abs(slip) + std::abs(motion.spin) * length(motion.velocity) / 4 < most_drift;
}

/// The first thing that full braking would meet. The vehicle model is run only where it may matter.
std::optional<Contact> contact_in_braking(const LookAhead& look, Origin origin,
                                          const Margins& margins) {
  constexpr int most_turns = 3;
  constexpr double straying_s = 0.3;
  const Situation& seen = look.seen();
  for (int turn = 0; turn < most_turns; ++turn) {
    const BrakingPath stop = braking_from(seen, origin);
    const Vec2 half_size = half_size_of(*seen.vehicle.chassis);
    if (const auto contact = look.first_harm(stop.sweep(half_size), margins)) return contact;
    const double stray_m =
        (straying_s * std::abs(origin.motion.spin) +
         std::abs(cross(stop.path.front().facing, unit(origin.motion.velocity)))) *
        distance(stop.path.front().position, stop.path.back().position);
    if (is_settled(origin.motion) ||
        !look.has_anything_in(stop.sweep(half_size).bounds.grown(stray_m)))
      return std::nullopt;
    const auto [braking] =
        candidates_of(seen.ground, seen.vehicle, origin, std::array{sim::Move{0, -1}});
    if (const auto contact = look.first_harm(braking.sweep(), margins)) return contact;
    origin = after(braking);
  }
  return std::nullopt;
}

/// What is still some turns away may yet be missed.
double cost_of_contact(const Situation& seen, const Contact& contact) {
  return harm_of(seen, contact) / std::sqrt(std::max(1.0, contact.t));
}

/// Full braking would send a car at rest backward, and it is the throttle that stops one reversing.
sim::Move as_braking(const Situation& seen, const sim::Motion& motion, sim::Move move) {
  // Any slower, and braking would count as asking for reverse. Rolling drag does the rest.
  constexpr double creeping_speed = 0.15;
  const content::Chassis& chassis = *seen.vehicle.chassis;
  const double speed = forward_speed(motion);
  const bool slides = std::abs(cross(direction(motion.pose.heading), motion.velocity)) >
                      creeping_speed + std::abs(speed);
  if (slides || speed > creeping_speed || speed < -chassis.reverse_speed - 1) {
    return move;
  }
  if (speed > -creeping_speed) return {};
  return {move.steer, std::min(1.0, speed * move.throttle / chassis.brake)};
}

}  // namespace

double braking_at(const Situation& seen, Vec2 position) {
  const sim::Vehicle& vehicle = seen.vehicle;
  const double grip = vehicle.grip * seen.ground.traction(*vehicle.tyres, position).grip;
  return share_of_full_braking * std::min(grip, vehicle.chassis->brake);
}

double braking_on(const Situation& seen, const ReferenceLine& line, double ahead_m) {
  // However hard a bend, slowing soon frees some of the grip.
  constexpr double least_share = 0.55;
  double braking = braking_at(seen, seen.self.position());
  for (const ReferencePoint& point : line.points().subspan(line.start().point)) {
    if (point.distance_m > line.start().distance_m + ahead_m) break;
    const double lateral = square(std::min(seen.self.speed(), point.speed)) * point.curvature;
    const double spare = std::max(least_share * point.grip, nav::spare_grip(point.grip, lateral));
    braking = std::min(braking, share_of_full_braking * spare);
  }
  return braking;
}

double speed_within(const Situation& seen, const ReferenceLine& line, double room_m,
                    double final_speed) {
  const double braking = braking_on(seen, line, room_m);
  const double spare = square(final_speed) + braking * (2 * room_m - seen.self.speed());
  return std::max(final_speed, std::sqrt(std::max(0.0, square(braking / 2) + spare)) - braking / 2);
}

BrakingPath braking_from(const Situation& seen, const Origin& origin) {
  Placement at{origin.motion.pose.position, direction(origin.motion.pose.heading)};
  const Vec2 course = unit(origin.motion.velocity);
  return braking_path(seen, Placement(at), length(origin.motion.velocity), origin.slice,
                      [&](double travel_m) {
                        at.position += course * travel_m;
                        return at;
                      });
}

BrakingPath braking_along(const Situation& seen, const ReferenceLine& line, LinePlace from,
                          double speed, double offset_m, std::size_t first_slice) {
  // It moves over within a second's travel.
  const double slope = std::abs(offset_m - from.offset_m) / std::max(std::abs(speed), 1.0);
  return braking_path(
      seen, line.placement_at(from), std::abs(speed), first_slice, [&](double travel_m) {
        line.advance(from, std::copysign(travel_m, speed));
        from.offset_m += std::clamp(offset_m - from.offset_m, -slope * travel_m, slope * travel_m);
        return line.placement_at(from);
      });
}

Stop best_stop(const LookAhead& look, const Origin& origin, const Margins& margins, int turns) {
  constexpr std::size_t looked_into = 3;
  const Situation& seen = look.seen();
  auto moves = ways_to_stop;
  // On poor ground, more lock or brake than the tyres can hold only makes the car slide on.
  constexpr double beyond_grip = 1.25;
  const double speed = length(origin.motion.velocity);
  const double grip = beyond_grip * seen.vehicle.grip *
                      seen.ground.traction(*seen.vehicle.tyres, origin.motion.pose.position).grip;
  const double lock =
      std::min(1.0, grip / (seen.vehicle.full_steer_curvature(speed) * square(speed)));
  const double pedal = std::min(1.0, grip / seen.vehicle.chassis->brake);
  for (sim::Move& move : moves) {
    if (move.throttle > -1) move = {move.steer * lock, move.throttle * pedal};
    move = as_braking(seen, origin.motion, move);
  }
  boost::container::static_vector<Stop, ways_to_stop.size()> stops;
  for (const Candidate& candidate : candidates_of(seen.ground, seen.vehicle, origin, moves)) {
    auto contact = look.first_harm(candidate.sweep(), margins);
    if (!contact) contact = contact_in_braking(look, after(candidate), margins);
    if (!contact) return {candidate};
    stops.push_back({candidate, contact});
  }
  const auto cost_of = [&](const Stop& stop) { return cost_of_contact(seen, *stop.contact); };
  // What lies furthest off leaves most room to steer round it.
  std::ranges::stable_sort(stops, std::greater{}, [](const Stop& stop) { return stop.contact->t; });
  for (Stop& stop : std::span(stops.data(), turns > 1 ? looked_into : 0)) {
    const Origin next = after(stop.first_turn);
    if (stop.contact->t <= time_of(next.slice)) break;
    stop.contact = best_stop(look, next, margins, turns - 1).contact;
    if (!stop.contact) return stop;
  }
  return std::ranges::min(stops, {}, cost_of);
}

std::optional<sim::Move> stop_instead(const LookAhead& look, const Contact& feared,
                                      const Margins& margins) {
  constexpr int steering_turns = 3;
  constexpr double worth_stopping = 0.9;
  const Situation& seen = look.seen();
  Stop stop = best_stop(look, {seen.self.motion}, margins, steering_turns);
  // A near miss is better than the softest crash.
  if (stop.contact && margins.wall_m > 0) {
    constexpr Margins bare{.wall_m = 0.05, .car_m = 0.05};
    stop = best_stop(look, {seen.self.motion}, bare, steering_turns);
  }
  if (stop.contact &&
      cost_of_contact(seen, *stop.contact) > worth_stopping * cost_of_contact(seen, feared)) {
    return std::nullopt;
  }
  look.explain(stop.first_turn.path);
  seen.explain("stop", [&] {
    return fmt::format("{} in the way in {:.1f} s, whatever else it tries", describe(feared),
                       feared.t);
  });
  return stop.first_turn.move;
}

std::optional<Contact> trap_after(const LookAhead& look, const Candidate& candidate,
                                  const Margins& margins, int turns) {
  if (!contact_in_braking(look, after(candidate), margins)) return std::nullopt;
  return best_stop(look, after(candidate), margins, turns).contact;
}

sim::Move halt(const Situation& seen) {
  if (seen.self.speed() < moving_speed) return as_braking(seen, seen.self.motion, {0, -1});
  LookAhead look(seen);
  // A car that is moving must look out for one that is stopping.
  for (Obstacle& obstacle : look.obstacles()) {
    if (obstacle.driven() && obstacle.is_moving() &&
        dot(obstacle.car->position() - seen.self.position(), seen.self.motion.velocity) < 0) {
      obstacle.last_slice = 0;
    }
  }
  const Stop stop = best_stop(look, {seen.self.motion}, {.object_m = 0.1}, 3);
  look.explain(stop.first_turn.path);
  return stop.first_turn.move;
}

}  // namespace wreckon::ai
