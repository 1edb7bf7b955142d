#include "scorer.hpp"

#include <fmt/core.h>

#include "arms.hpp"
#include "surroundings.hpp"

namespace wreckon::ai::fight {

sim::Move scored_move(const Situation& seen, const sim::Car& enemy) {
  constexpr std::array<sim::Move, sim::flights_at_once> moves{
      {{0, 0.7}, {-0.4, 0.7}, {0.4, 0.7}, {-1, 0.4}, {1, 0.4}, {0, -1}, {-1, -0.5}, {1, -0.5}}};
  constexpr std::array<sim::Move, sim::flights_at_once> enemy_moves{
      {{0, 1}, {-0.5, 0.8}, {0.5, 0.8}, {-1, 0.3}, {1, 0.3}, {0, -1}, {-0.8, -0.7}, {0.8, -0.7}}};
  constexpr double clear_by_m = 0.3;
  // Closeness is from a point ahead of the car to one ahead of the enemy, which brings guns to
  // bear.
  constexpr double ahead_m = 7;
  constexpr double lead_s = 0.6;

  const Surroundings around_us(seen, enemy);
  const sim::Vehicle their_vehicle = sim::vehicle_of(seen.setting, enemy);
  const auto ours = options_of(seen.ground, seen.vehicle, seen.self.motion, moves);
  const auto theirs = options_of(seen.ground, their_vehicle, enemy.motion, enemy_moves);
  // With nothing left to fire, keeping clear could never end the fight.
  const bool seeks_contact = longest_range_m(seen.setting.catalogue, seen.self) == 0;

  std::array<Marks, moves.size()> marks;
  std::ranges::transform(ours, marks.begin(), [&](const Option& option) {
    const auto meets = [&](const Option& other) {
      return first_meeting(*seen.vehicle.chassis, option, *their_vehicle.chassis, other, clear_by_m)
          .has_value();
    };
    return Marks{.move = option.move,
                 .no_trap = !around_us.crash(option, 0) &&
                            around_us.hazard_damage(option, 0) == 0 &&
                            around_us.leaves_a_way_out(option),
                 .keeps_clear = seeks_contact || std::ranges::none_of(theirs, meets),
                 .distance_m = distance(option.end().position + option.end().facing * ahead_m,
                                        enemy.position() + enemy.motion.velocity * lead_s)};
  });
  return best_scored(seen, marks);
}

sim::Move best_scored(const Situation& seen, std::span<const Marks> moves) {
  constexpr double for_no_trap = 100;
  constexpr double for_keeping_clear = 50;
  constexpr double most_for_closeness = 20;
  constexpr double half_points_m = 40;
  // Distances count in whole metres, so that moves which hardly differ do tie.
  const auto points_of = [](const Marks& marks) {
    return (marks.no_trap ? for_no_trap : 0) + (marks.keeps_clear ? for_keeping_clear : 0) +
           most_for_closeness / (1 + std::round(marks.distance_m) / half_points_m);
  };

  Dice coin = seen.dice("tie");
  const Marks* best = &moves.front();
  std::size_t tied = 1;
  for (const Marks& marks : moves.subspan(1)) {
    if (points_of(marks) < points_of(*best)) continue;
    tied = points_of(marks) == points_of(*best) ? tied + 1 : 1;
    if (coin.below(tied) == 0) best = &marks;
  }
  seen.explain("close in", [&] {
    return fmt::format("the best of {} moves scores {:.0f}: {}, {}, {:.0f} m from the enemy",
                       moves.size(), points_of(*best), best->no_trap ? "no trap" : "a trap",
                       best->keeps_clear ? "out of reach" : "within reach", best->distance_m);
  });
  return best->move;
}

}  // namespace wreckon::ai::fight
