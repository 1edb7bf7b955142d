#pragma once

#include <vector>

#include "fight/surroundings.hpp"

namespace wreckon::ai::trails {

using fight::Option;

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

/// The share of `ray` that lies before the first of `walls`.
double room_along(std::span<const Segment> walls, const Segment& ray);
bool keeps_clear_of(std::span<const Segment> walls, const content::Chassis& chassis,
                    const Option& option);

/// The walls, trails and wrecks within reach of a car.
class Maze {
 public:
  /// A way through that lasts this long is taken to last.
  static constexpr int horizon_turns = 8;

  Maze(const Situation& seen, double reach_m);

  /// The slices of the turn for which the option touches nothing.
  int slices_clear(const Option& option) const;
  bool is_clear(const Option& option) const { return slices_clear(option) == sim::slices_per_turn; }
  bool crosses(const Option& option, std::span<const Segment> threats) const;

  /// How many turns, up to the horizon, the car can be shown to last if it starts with `first`
  /// after laying `laid`. The search gives up after `budget` positions.
  int turns_alive(const Option& first, const Threats& threats, int budget,
                  std::span<const Segment> laid = {});

  Threats threats() const;
  std::array<Segment, 2> trail_of(const Option& option) const;
  Head head_after(const Option& option) const;
  std::span<const Segment> walls() const { return walls_; }

 private:
  int search(const Option& from, int turn, const Threats& threats, int& budget);
  void add_fan(const sim::Car& car, Threats& threats) const;

  const Situation& seen_;
  std::vector<Segment> walls_;
};

/// Calls `visit` for each wall, piece of trail and side of a wreck whose bounds meet `area`.
template <class Visit>
void for_each_barrier(const Situation& seen, const Aabb& area, Visit&& visit) {
  seen.setting.terrain.for_each_wall_in(area, [&](const auto& wall) { visit(wall.segment); });
  for (const sim::Trail& trail : seen.view.trails) {
    for (std::size_t i = 1; i < trail.points.size(); ++i) {
      const Segment piece{trail.points[i - 1], trail.points[i]};
      if (overlaps(area, bounds_of(piece))) visit(piece);
    }
  }
  for (const sim::Car* car : seen.view.cars) {
    if (car->id == seen.self.id || !contains(area, car->position())) continue;
    const Box body = sim::body_of(seen.setting.catalogue, *car);
    if (car->active()) {
      // It is about to lay its trail where it stands.
      visit(Segment{body.centre - body.facing * body.half_length, body.centre});
      continue;
    }
    const auto corners = body.corners();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      visit(Segment{corners[i], corners[(i + 1) % corners.size()]});
    }
  }
}

}  // namespace wreckon::ai::trails
