#include "riders.hpp"
#include "territory.hpp"

namespace wreckon::ai::trails {

static double territory_after(const Candidate& candidate, const Survival& survival, Board board) {
  for (const Segment& piece : survival.trail_of(candidate)) board.block(piece);
  return territory_of(board, survival.walls(), survival.head_after(candidate), {}).ours;
}

sim::Move safe_ride(const Situation& seen, sim::Move wish) {
  constexpr int search_positions = 24;
  constexpr double enough_of_the_ground = 0.8;
  Survival survival(seen, Survival::horizon_turns * seen.vehicle.top_speed);
  const Board board(survival.look());
  const auto ground_after = [&](const Candidate& candidate) {
    return survival.first_crash(candidate) ? 0 : territory_after(candidate, survival, board);
  };
  const Origin now{seen.self.motion};
  const auto [wished] = candidates_of(seen.ground, seen.vehicle, now, std::array{wish});
  double most_m2 = 0;
  for (const Candidate& other : candidates_of(seen.ground, seen.vehicle, now, basic_moves)) {
    most_m2 = std::max(most_m2, ground_after(other));
  }
  const auto crash = survival.first_crash(wished);
  if (!crash && ground_after(wished) >= enough_of_the_ground * most_m2 &&
      survival.turns_alive(wished, survival.threats(), search_positions) ==
          Survival::horizon_turns) {
    return wish;
  }

  std::vector<sim::Move> plan;
  const sim::Move move = territorial_ride(seen, plan);
  seen.explain("evade", [&] {
    return crash ? describe(*crash) + " is in the way" : "its route leads into a trap";
  });
  return move;
}

}  // namespace wreckon::ai::trails
