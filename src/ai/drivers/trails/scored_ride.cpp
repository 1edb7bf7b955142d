#include "drivers/fight/simple_tactics.hpp"
#include "riders.hpp"
#include "territory.hpp"

namespace wreckon::ai::trails {

static double room_after(const Candidate& candidate, const Survival& survival, Board board) {
  for (const Segment& piece : survival.trail_of(candidate)) board.block(piece);
  return room_from(board, board.ahead_of(survival.head_after(candidate), survival.walls()));
}

sim::Move scored_ride(const Situation& seen) {
  constexpr int search_positions = 24;
  constexpr double share_of_largest_room = 0.8;
  Survival survival(seen,
                    Survival::horizon_turns * seen.vehicle.min_speed + 2 * seen.vehicle.top_speed);
  const Board board(survival.look());
  const Threats threats = survival.threats();
  const auto candidates = candidates_of(seen.ground, seen.vehicle, {seen.self.motion}, basic_moves);

  std::array<fight::Marks, candidates.size()> marks;
  std::array<int, candidates.size()> turns_out_of_reach{};
  std::array<int, candidates.size()> turns_alive{};
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Candidate* candidate = &candidates[i];
    marks[i] = {.move = candidate->move, .distance_m = infinity};
    for (const sim::SeenCar* car : seen.view.cars) {
      if (!seen.is_enemy(*car)) continue;
      const double distance_m = distance(survival.head_after(*candidate).nose, car->position());
      marks[i].distance_m = std::min(marks[i].distance_m, distance_m);
    }
    marks[i].obstacle = survival.first_crash(*candidate);
    if (marks[i].obstacle) continue;
    turns_out_of_reach[i] = survival.turns_alive(*candidate, threats, search_positions);
    turns_alive[i] = turns_out_of_reach[i] == Survival::horizon_turns || threats.empty()
                         ? turns_out_of_reach[i]
                         : survival.turns_alive(*candidate, {}, search_positions);
  }

  // A trap cannot be survived for as long as another move can, or shuts the car in a smaller room.
  std::array<double, candidates.size()> rooms{};
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (turns_alive[i] < std::ranges::max(turns_alive)) continue;
    rooms[i] = 1 + room_after(candidates[i], survival, board);
  }
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    marks[i].no_trap = rooms[i] >= share_of_largest_room * std::ranges::max(rooms);
    marks[i].keeps_clear = turns_out_of_reach[i] == std::ranges::max(turns_out_of_reach);
  }
  const Candidate& best = candidates[fight::best_scored(seen, marks)];
  survival.look().explain(best.path);
  return best.move;
}

}  // namespace wreckon::ai::trails
