#include "physics/squadron.hpp"
#include "wreckon/sim/vehicle.hpp"

namespace wreckon::sim {
namespace {

void fly_together(const Ground& ground, std::span<const Attempt> attempts,
                  std::span<Flight> flights) {
  physics::Squadron squadron;
  physics::Body body{};
  physics::Footing footing{};
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const auto& [vehicle, start, move] = attempts[i];
    // Most often they all start alike.
    if (i == 0 || vehicle != attempts[i - 1].vehicle || start != attempts[i - 1].start) {
      body = physics::body_at(start);
      footing = physics::footing_at(ground, *vehicle, start.pose.position);
    }
    squadron.add(body, physics::handling_of(*vehicle, body, move), footing);
  }
  for (std::size_t slice = 0; slice < slices_per_turn; ++slice) {
    squadron.fly_slice();
    for (std::size_t i = 0; i < attempts.size(); ++i) {
      const Sample sample = physics::sample_of(squadron.body(i), attempts[i].start.pose);
      flights[i].samples[slice] = sample;
      if (slice + 1 < slices_per_turn && !ground.is_uniform())
        squadron.set_footing(i, physics::footing_at(ground, *attempts[i].vehicle, sample.position));
    }
  }
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    flights[i].end = physics::motion_of(squadron.body(i), attempts[i].start.pose);
  }
}

}  // namespace

void Ground::add(const Object& object) {
  if (object.carrier || !object.effects.changes_traction()) return;
  patches_.push_back(
      {object.position, object.radius_m, {object.effects.grip, object.effects.speed}});
}

content::Traction Ground::left_by_objects(Vec2 position) const {
  // Where patches overlap, the worst counts.
  content::Traction left;
  for (const Patch& patch : patches_) {
    if (length_squared(position - patch.position) >= square(patch.radius_m)) continue;
    left = {std::min(left.grip, patch.left.grip), std::min(left.speed, patch.left.speed)};
  }
  return left;
}

void fly(const Ground& ground, std::span<const Attempt> attempts, std::span<Flight> flights) {
  for (std::size_t first = 0; first < attempts.size(); first += most_flights_together) {
    const std::size_t count = std::min(most_flights_together, attempts.size() - first);
    fly_together(ground, attempts.subspan(first, count), flights.subspan(first, count));
  }
}

Flight fly(const Ground& ground, const Vehicle& vehicle, const Motion& start, Move move) {
  const Attempt attempt{&vehicle, start, move};
  Flight flight;
  fly_together(ground, {&attempt, 1}, {&flight, 1});
  return flight;
}

}  // namespace wreckon::sim
