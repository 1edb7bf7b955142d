#include "surroundings.hpp"

#include "wreckon/ai/pilot.hpp"
#include "wreckon/sim/hazards.hpp"

namespace wreckon::ai::fight {
namespace {

constexpr double traffic_margin_m = 0.4;
constexpr std::size_t most_traffic = 16;
constexpr double fastest_traffic = 60;
constexpr double hazard_margin_m = 0.3;
// A car that is still turning as it brakes does not get all of its grip.
constexpr double share_of_full_braking = 0.85;

constexpr std::array<sim::Move, sim::flights_at_once> ways_out{
    {{0, -1}, {-0.5, -1}, {0.5, -1}, {-0.8, -0.3}, {0.8, -0.3}, {-1, 0.2}, {1, 0.2}, {0, 0.3}}};

double bounding_radius(const content::Chassis& chassis) {
  return length({chassis.length_m, chassis.width_m}) / 2;
}

/// The body at the end of a slice, stretched back where it is too short to cover the slice's
/// travel.
Box swept_body(const content::Chassis& chassis, const Option& option, int slice) {
  Box body = sim::body_of(chassis, option.flight.samples[slice]);
  const double travel_m = dot(option.velocity_in(slice), body.facing) * sim::slice_s;
  const double stretch_m = std::max(0.0, travel_m - body.half_length) / 2;
  body.centre -= body.facing * stretch_m;
  body.half_length += stretch_m;
  return body;
}

/// How far a car can get in two turns and the stop after them.
double reach_of(const sim::Vehicle& vehicle, double speed) {
  const double fastest = speed + vehicle.drive;
  return 2 * fastest + square(fastest) / (2 * vehicle.grip) + vehicle.chassis->length_m;
}

}  // namespace

void fly_options(const sim::Ground& ground, const sim::Vehicle& vehicle, const sim::Motion& start,
                 std::span<const sim::Move> moves, std::span<Option> options) {
  std::array<sim::Attempt, sim::flights_at_once> attempts;
  std::array<sim::Flight, sim::flights_at_once> flights;
  const double radius_m = bounding_radius(*vehicle.chassis);
  for (std::size_t first = 0; first < moves.size(); first += attempts.size()) {
    const std::size_t count = std::min(attempts.size(), moves.size() - first);
    for (std::size_t i = 0; i < count; ++i) attempts[i] = {start, moves[first + i]};
    sim::fly(ground, vehicle, std::span(attempts).first(count), std::span(flights).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      Aabb swept = around(start.pose.position);
      for (const sim::Sample& sample : flights[i].samples) {
        swept = merge(swept, around(sample.position));
      }
      options[first + i] = {moves[first + i], start.pose.position, flights[i],
                            swept.grown(radius_m)};
    }
  }
}

std::optional<int> first_meeting(const content::Chassis& chassis, const Option& option,
                                 const content::Chassis& other_chassis, const Option& other,
                                 double margin_m) {
  if (!overlaps(option.swept.grown(margin_m), other.swept)) return std::nullopt;
  const double near_m = bounding_radius(chassis) + bounding_radius(other_chassis) + margin_m;
  for (int slice = 0; slice < sim::slices_per_turn; ++slice) {
    const sim::Sample& ours = option.flight.samples[slice];
    const sim::Sample& theirs = other.flight.samples[slice];
    if (length_squared(theirs.position - ours.position) < square(near_m) &&
        separation(sim::body_of(chassis, ours), sim::body_of(other_chassis, theirs)) <= margin_m) {
      return slice;
    }
  }
  return std::nullopt;
}

Surroundings::Surroundings(const Situation& seen, const sim::Car& enemy) : seen_(seen) {
  const double reach_m = reach_of(seen.vehicle, seen.self.speed());
  const Aabb near = around(seen.self.position(), reach_m);
  const Aabb near_enemy = around(enemy.position(), enemy.speed() + 2 * seen.vehicle.drive);
  seen.setting.terrain.for_each_wall_in(
      merge(near, near_enemy), [&](const content::Wall& wall) { walls_.push_back(wall.segment); });
  std::vector<const sim::Car*> cars;
  std::ranges::copy_if(seen.view.cars_in(near.grown(2 * fastest_traffic)), std::back_inserter(cars),
                       [&](const sim::Car* car) {
                         const Segment way{car->position(),
                                           car->position() + car->motion.velocity * 2};
                         return overlaps(near, bounds_of(way)) && car->id != seen.self.id &&
                                car->id != enemy.id && !car->dormant;
                       });
  if (cars.size() > most_traffic) keep_most_pressing(seen, cars, most_traffic);
  for (const sim::Car* car : cars) {
    traffic_.push_back(
        {sim::body_of(seen.setting.catalogue, *car).grown(traffic_margin_m), car->motion.velocity});
  }
  for (const sim::Hazard* hazard : seen.view.hazards) {
    if (hazard->kind != content::WeaponKind::oil && contains(near, hazard->position)) {
      hazards_.push_back(hazard);
    }
  }
}

std::optional<Crash> Surroundings::wall_crash(const content::Chassis& chassis,
                                              const Option& option) const {
  std::optional<Crash> first;
  for (const Segment& wall : walls_) {
    if (!overlaps(option.swept, bounds_of(wall))) continue;
    for (int slice = 0; slice < (first ? first->slice : sim::slices_per_turn); ++slice) {
      if (!overlaps(swept_body(chassis, option, slice), wall)) continue;
      first = Crash{slice, std::abs(cross(unit(wall.b - wall.a), option.velocity_in(slice)))};
    }
  }
  return first;
}

std::optional<Crash> Surroundings::crash(const Option& option, double delay_s) const {
  const content::Chassis& chassis = *seen_.vehicle.chassis;
  std::optional<Crash> first = wall_crash(chassis, option);
  for (const Traffic& car : traffic_) {
    const Vec2 from = car.body.centre + car.velocity * delay_s;
    const Aabb way = bounds_of(Segment{from, from + car.velocity});
    if (!overlaps(option.swept, way.grown(car.body.half_length + car.body.half_width))) continue;
    Box body = car.body;
    for (int slice = 0; slice < (first ? first->slice : sim::slices_per_turn); ++slice) {
      const sim::Sample& sample = option.flight.samples[slice];
      body.centre = from + car.velocity * ((slice + 1) * sim::slice_s);
      if (!overlaps(sim::body_of(chassis, sample), body)) continue;
      const double closing_speed =
          dot(option.velocity_in(slice) - car.velocity, unit(body.centre - sample.position));
      if (closing_speed > 0) first = Crash{slice, closing_speed};
    }
  }
  return first;
}

double Surroundings::hazard_damage(const Option& option, double delay_s) const {
  double damage = 0;
  for (const sim::Hazard* hazard : hazards_) {
    const double radius_m = hazard->radius_m + hazard_margin_m;
    const Segment slide{hazard->position, sim::position_after(*hazard, delay_s + 1)};
    if (!overlaps(option.swept, bounds_of(slide).grown(radius_m))) continue;
    for (int slice = 0; slice < sim::slices_per_turn; ++slice) {
      const Vec2 at = sim::position_after(*hazard, delay_s + (slice + 1) * sim::slice_s);
      if (distance(swept_body(*seen_.vehicle.chassis, option, slice).grown(radius_m), at) == 0) {
        damage += seen_.setting.catalogue.weapons[hazard->weapon].damage;
        break;
      }
    }
  }
  return damage;
}

bool Surroundings::can_stop_after(const Option& option) const {
  const Vec2 velocity = option.flight.end.velocity;
  const double grip =
      seen_.vehicle.grip * seen_.ground.traction(*seen_.vehicle.tyres, option.end().position).grip;
  const double stop_m = length_squared(velocity) /
                        (2 * share_of_full_braking * std::min(grip, seen_.vehicle.chassis->brake));
  const Box body = sim::body_of(*seen_.vehicle.chassis, option.end());
  const Vec2 way = unit(velocity);
  const Box lane{body.centre + way * (stop_m / 2), way, body.half_length + stop_m / 2,
                 body.half_width};
  return std::ranges::none_of(walls_, [&](const Segment& wall) { return overlaps(lane, wall); });
}

bool Surroundings::leaves_a_way_out(const Option& option) const {
  // Where there is room to stop in a straight line, the model need not be run.
  if (traffic_.empty() && hazards_.empty() && can_stop_after(option)) return true;
  const auto next = options_of(seen_.ground, seen_.vehicle, option.flight.end, ways_out);
  return std::ranges::any_of(next, [&](const Option& way) {
    return !crash(way, 1) && hazard_damage(way, 1) == 0 && can_stop_after(way);
  });
}

std::vector<Segment> Surroundings::cover_in(const Aabb& area) const {
  std::vector<Segment> found;
  std::ranges::copy_if(walls_, std::back_inserter(found),
                       [&](const Segment& wall) { return overlaps(area, wall); });
  for (const Traffic& car : traffic_) {
    if (car.velocity != Vec2{} || !overlaps(area, bounds_of(car.body))) continue;
    const auto corners = car.body.corners();
    found.insert(found.end(), {{corners[0], corners[2]}, {corners[1], corners[3]}});
  }
  return found;
}

}  // namespace wreckon::ai::fight
