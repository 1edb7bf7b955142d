#include "stopping.hpp"

#include <fmt/format.h>

#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai {
namespace {

// A car that is still turning as it brakes does not get all of its grip.
constexpr double share_of_full_braking = 0.85;

// clang-format off
constexpr std::array<sim::Move, sim::flights_at_once> ways_to_stop{{
    {0, -1}, {-0.25, -0.9}, {0.25, -0.9}, {-0.6, -0.6}, {0.6, -0.6}, {-1, -0.1}, {1, -0.1},
    {0, 0}}};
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

std::optional<Contact> contact_in_braking(const LookAhead& look, const Origin& origin,
                                          const Margins& margins) {
  const BrakingPath stop = braking_from(look.seen(), origin);
  return look.first_harm(stop.sweep(half_size_of(*look.seen().vehicle.chassis)), margins);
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
  if (move.throttle >= 0 || slides || speed > creeping_speed ||
      speed < -chassis.reverse_speed - 1) {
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

double speed_within(const Situation& seen, double room_m, double final_speed) {
  const double braking = braking_at(seen, seen.self.position());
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
  for (sim::Move& move : moves) move = as_braking(seen, origin.motion, move);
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
  constexpr double worth_stopping = 0.7;
  const Situation& seen = look.seen();
  if (feared.closing_speed < hard_crash_speed) return std::nullopt;
  const Stop stop = best_stop(look, {seen.self.motion}, margins, steering_turns);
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
                                  const Margins& margins) {
  // Where there is plenty of room to stop in a straight line, the model need not be run.
  constexpr double straightening_s = 0.25;
  const sim::Motion& end = candidate.end;
  Margins roomy = margins;
  roomy.wall_m +=
      std::abs(end.spin) * straightening_s * (candidate.half_size.x + length(end.velocity) / 2);
  const bool starts_clear =
      !look.seen().setting.terrain.blocks(candidate.last_body().grown(roomy.wall_m));
  if (starts_clear && !contact_in_braking(look, after(candidate), roomy)) return std::nullopt;
  return best_stop(look, after(candidate), margins).contact;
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
