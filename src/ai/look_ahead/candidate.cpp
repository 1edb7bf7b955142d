#include "candidate.hpp"

namespace wreckon::ai {

void fly_candidates(const sim::Ground& ground, const sim::Vehicle& vehicle, const Origin& origin,
                    std::span<const sim::Move> moves, std::span<Candidate> candidates,
                    std::span<sim::Flight> kept) {
  std::array<sim::Attempt, sim::most_flights_together> attempts;
  std::array<sim::Flight, sim::most_flights_together> flights;
  const Placement start{origin.motion.pose.position, direction(origin.motion.pose.heading)};
  for (std::size_t first = 0; first < moves.size(); first += attempts.size()) {
    const std::size_t count = std::min(attempts.size(), moves.size() - first);
    for (std::size_t i = 0; i < count; ++i) attempts[i] = {origin.motion, moves[first + i]};
    sim::fly(ground, vehicle, std::span(attempts).first(count), flights);
    if (!kept.empty()) std::copy_n(flights.begin(), count, kept.subspan(first).begin());
    for (std::size_t i = 0; i < count; ++i) {
      Candidate& candidate = candidates[first + i];
      candidate.move = moves[first + i];
      candidate.path[0] = start;
      std::ranges::transform(
          flights[i].samples, candidate.path.begin() + 1,
          [](const sim::Sample& at) { return Placement{at.position, at.facing}; });
      candidate.end = flights[i].end;
      candidate.half_size = half_size_of(*vehicle.chassis);
      candidate.first_slice = origin.slice;
      candidate.bounds = candidate.sweep().area();
    }
  }
}

}  // namespace wreckon::ai
