#pragma once

#include <vector>

#include "look_ahead/look_ahead.hpp"
#include "walls.hpp"

namespace wreckon::ai::trails {

inline constexpr double slow = -0.4;
inline constexpr double fast = 1;

/// In the order in which a search for a way through tries them.
inline constexpr std::array<sim::Move, sim::flights_at_once> basic_moves{{{0, slow},
                                                                          {-1, slow},
                                                                          {1, slow},
                                                                          {-0.45, slow},
                                                                          {0.45, slow},
                                                                          {-0.15, slow},
                                                                          {0.15, slow},
                                                                          {0, fast}}};

/// A touch puts a car out, so it keeps a little room from everything.
inline constexpr Gap wall_gap{.least_m = 0.15};

struct Head {
  Vec2 nose;
  Vec2 facing;
};

constexpr Head head_of(const Box& body) {
  return {body.centre + body.facing * body.half_length, body.facing};
}

/// Where an enemy could be, and could have laid its trail, over the next few turns.
struct Threats {
  static constexpr int turns = 3;
  std::array<std::vector<Segment>, turns> lines;  ///< a fan for each enemy, by the end of each turn
  std::vector<Head> heads;                        ///< where the enemies could be after this turn

  bool empty() const { return lines[0].empty(); }
  std::span<const Segment> in_turn(int turn) const { return lines[std::min(turn, turns - 1)]; }
};

/// Searches for a way to stay alive among the walls, trails and wrecks near a car.
class Survival {
 public:
  /// A way through that lasts this long is taken to last.
  static constexpr int horizon_turns = 8;

  Survival(const Situation& seen, double reach_m);

  const LookAhead& look() const { return look_; }
  std::optional<Contact> first_crash(const Candidate& candidate) const;
  bool crosses(const Candidate& candidate, std::span<const Segment> threats) const;

  /// How many turns, up to the horizon, the car can be shown to last if it starts with `first`.
  /// The search gives up after `budget` positions.
  int turns_alive(const Candidate& first, const Threats& threats, int budget);

  Threats threats() const;
  std::array<Segment, 2> trail_of(const Candidate& candidate) const;
  Head head_after(const Candidate& candidate) const;
  Walls& walls() { return walls_; }
  const Walls& walls() const { return walls_; }

 private:
  int search(const Candidate& from, int turn, const Threats& threats, int& budget);
  void add_fan(const sim::SeenCar& car, Threats& threats) const;

  const Situation& seen_;
  LookAhead look_;
  Walls walls_;
};

}  // namespace wreckon::ai::trails
