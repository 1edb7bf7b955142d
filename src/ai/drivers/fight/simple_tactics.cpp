#include "simple_tactics.hpp"

#include <fmt/core.h>

#include "arms.hpp"
#include "fighters_view.hpp"

namespace wreckon::ai::fight {

sim::Move scored_move(const Situation& seen, const sim::SeenCar& enemy) {
  constexpr std::array<sim::Move, sim::flights_at_once> moves{
      {{0, 0.7}, {-0.4, 0.7}, {0.4, 0.7}, {-1, 0.4}, {1, 0.4}, {0, -1}, {-1, -0.5}, {1, -0.5}}};
  constexpr std::array<sim::Move, sim::flights_at_once> enemy_moves{
      {{0, 1}, {-0.5, 0.8}, {0.5, 0.8}, {-1, 0.3}, {1, 0.3}, {0, -1}, {-0.8, -0.7}, {0.8, -0.7}}};
  constexpr double clear_by_m = 0.3;
  // Closeness is from a point ahead of the car to one ahead of the enemy, which brings guns to
  // bear.
  constexpr double ahead_m = 7;
  constexpr double lead_s = 0.6;

  const sim::Vehicle their_vehicle = sim::vehicle_of(seen.setting, enemy);
  const auto ours = candidates_of(seen.ground, seen.vehicle, {seen.self.motion}, moves);
  const auto theirs = candidates_of(seen.ground, their_vehicle, {enemy.motion}, enemy_moves);
  // With nothing left to fire, keeping clear could never end the fight.
  const bool seeks_contact = longest_range_m(seen) == 0;
  const LookAhead look = look_past(seen, enemy, seeks_contact);

  std::array<Marks, moves.size()> marks;
  std::ranges::transform(ours, marks.begin(), [&](const Candidate& candidate) {
    const auto meets = [&](const Candidate& other) {
      return first_touch(candidate.sweep(), other.sweep(), {clear_by_m, infinity}).has_value();
    };
    auto trap = look.first_harm(candidate.sweep(), margins);
    if (!trap) trap = trap_after(look, candidate, margins);
    return Marks{.move = candidate.move,
                 .no_trap = !trap,
                 .obstacle = trap,
                 .keeps_clear = seeks_contact || std::ranges::none_of(theirs, meets),
                 .distance_m = distance(
                     candidate.path.back().position + candidate.path.back().facing * ahead_m,
                     enemy.position() + enemy.motion.velocity * lead_s)};
  });
  const std::size_t best = best_scored(seen, marks);
  if (const auto stop = stop_for(seen, enemy, marks[best].obstacle)) return *stop;
  look.explain(ours[best].path);
  if (seen.explanation != nullptr && seeks_contact) seen.explanation->decision = "ram";
  return moves[best];
}

std::size_t best_scored(const Situation& seen, std::span<const Marks> moves) {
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
    const Marks& closest = *std::ranges::min_element(moves, {}, &Marks::distance_m);
    return fmt::format("{}the best of {} moves scores {:.0f}: {}, {}, {:.0f} m from the enemy",
                       closest.obstacle && &closest != best
                           ? describe(*closest.obstacle) + " is in the way of the closest move; "
                           : "",
                       moves.size(), points_of(*best), best->no_trap ? "no trap" : "a trap",
                       best->keeps_clear ? "out of reach" : "within reach", best->distance_m);
  });
  return best - moves.data();
}

}  // namespace wreckon::ai::fight
