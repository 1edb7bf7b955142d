#pragma once

#include "sweep.hpp"

namespace wreckon::ai {

/// A move that a driver proposes, flown for one turn by the vehicle model.
struct Candidate {
  sim::Move move;
  std::array<Placement, slices + 1> path;
  sim::Motion end;
  Vec2 half_size;
  std::size_t first_slice = 0;
  Aabb bounds;

  Sweep sweep() const { return {path, half_size, first_slice, 1, Shape::box, bounds}; }
  Box body_at(std::size_t slice) const {
    return {path[slice].position, path[slice].facing, half_size.x, half_size.y};
  }
  Box last_body() const { return body_at(slices); }
  /// On the way to placement `slice`.
  Vec2 velocity_in(std::size_t slice) const {
    return (path[slice].position - path[slice - 1].position) / sim::slice_s;
  }
};

/// Where, and in which slice from now, a turn begins.
struct Origin {
  sim::Motion motion;
  std::size_t slice = 0;
};

inline Origin after(const Candidate& candidate) {
  return {candidate.end, candidate.first_slice + slices};
}

/// One candidate for each of `attempts`, and its flight too if `kept` is not empty.
void fly_candidates(const sim::Ground& ground, std::span<const sim::Attempt> attempts,
                    std::span<Candidate> candidates, std::size_t first_slice = 0,
                    std::span<sim::Flight> kept = {});
/// The same for the `moves` of one car.
void fly_candidates(const sim::Ground& ground, const sim::Vehicle& vehicle, const Origin& origin,
                    std::span<const sim::Move> moves, std::span<Candidate> candidates,
                    std::span<sim::Flight> kept = {});

template <std::size_t Count>
std::array<Candidate, Count> candidates_of(const sim::Ground& ground, const sim::Vehicle& vehicle,
                                           const Origin& origin,
                                           const std::array<sim::Move, Count>& moves) {
  std::array<Candidate, Count> candidates;
  fly_candidates(ground, vehicle, origin, moves, candidates);
  return candidates;
}

}  // namespace wreckon::ai
