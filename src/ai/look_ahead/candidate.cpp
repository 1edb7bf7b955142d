#include "candidate.hpp"

#include <boost/container/small_vector.hpp>

namespace wreckon::ai {

void fly_candidates(const sim::Ground& ground, std::span<const sim::Attempt> attempts,
                    std::span<Candidate> candidates, std::size_t first_slice,
                    std::span<sim::Flight> kept) {
  boost::container::small_vector<sim::Flight, sim::most_flights_together> own(
      kept.empty() ? attempts.size() : 0, boost::container::default_init);
  const std::span flights = kept.empty() ? std::span(own.data(), own.size()) : kept;
  sim::fly(ground, attempts, flights);
  Vec2 facing;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const auto& [vehicle, start, move] = attempts[i];
    if (i == 0 || start.pose.heading != attempts[i - 1].start.pose.heading)
      facing = direction(start.pose.heading);
    Candidate& candidate = candidates[i];
    candidate.move = move;
    candidate.path[0] = {start.pose.position, facing};
    std::ranges::transform(flights[i].samples, candidate.path.begin() + 1,
                           [](const sim::Sample& at) { return Placement{at.position, at.facing}; });
    candidate.end = flights[i].end;
    candidate.half_size = half_size_of(*vehicle->chassis);
    candidate.first_slice = first_slice;
    candidate.bounds = candidate.sweep().area();
  }
}

void fly_candidates(const sim::Ground& ground, const sim::Vehicle& vehicle, const Origin& origin,
                    std::span<const sim::Move> moves, std::span<Candidate> candidates,
                    std::span<sim::Flight> kept) {
  boost::container::small_vector<sim::Attempt, sim::most_flights_together> attempts;
  for (const sim::Move move : moves) attempts.push_back({&vehicle, origin.motion, move});
  fly_candidates(ground, {attempts.data(), attempts.size()}, candidates, origin.slice, kept);
}

}  // namespace wreckon::ai
