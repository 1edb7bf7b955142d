#pragma once

#include <optional>
#include <vector>

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai::fight {

/// A flight with the move that makes it and the place that it starts from.
struct Option {
  sim::Move move;
  Vec2 start;
  sim::Flight flight;
  Aabb swept;  ///< holds the car's body all the way

  const sim::Sample& end() const { return flight.samples.back(); }
  Vec2 velocity_in(int slice) const {
    const Vec2 from = slice > 0 ? flight.samples[slice - 1].position : start;
    return (flight.samples[slice].position - from) / sim::slice_s;
  }
};

/// One option for each of `moves`.
void fly_options(const sim::Ground& ground, const sim::Vehicle& vehicle, const sim::Motion& start,
                 std::span<const sim::Move> moves, std::span<Option> options);

template <std::size_t Count>
std::array<Option, Count> options_of(const sim::Ground& ground, const sim::Vehicle& vehicle,
                                     const sim::Motion& start,
                                     const std::array<sim::Move, Count>& moves) {
  std::array<Option, Count> options;
  fly_options(ground, vehicle, start, moves, options);
  return options;
}

/// The first slice in which two cars would come within `margin_m` of each other.
std::optional<int> first_meeting(const content::Chassis& chassis, const Option& option,
                                 const content::Chassis& other_chassis, const Option& other,
                                 double margin_m);

struct Crash {
  int slice = 0;
  double closing_speed = 0;
};

/// All that a fighter must not drive into, apart from the enemy that it is fighting.
class Surroundings {
 public:
  Surroundings(const Situation& seen, const sim::Car& enemy);

  /// Against a wall.
  std::optional<Crash> wall_crash(const content::Chassis& chassis, const Option& option) const;
  /// Against anything, for our own car on an option that starts `delay_s` from now.
  std::optional<Crash> crash(const Option& option, double delay_s) const;
  /// The damage from the mines and spikes on such an option.
  double hazard_damage(const Option& option, double delay_s) const;
  /// Whether our car, after `option`, has some way to stay clear of everything.
  bool leaves_a_way_out(const Option& option) const;

  /// The walls and standing cars that could block a line of fire within `area`.
  std::vector<Segment> cover_in(const Aabb& area) const;

 private:
  struct Traffic {
    Box body;
    Vec2 velocity;
  };

  bool can_stop_after(const Option& option) const;

  const Situation& seen_;
  std::vector<Segment> walls_;
  std::vector<Traffic> traffic_;
  std::vector<const sim::Hazard*> hazards_;
};

}  // namespace wreckon::ai::fight
