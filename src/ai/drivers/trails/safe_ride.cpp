#include "riders.hpp"
#include "survival.hpp"

namespace wreckon::ai::trails {

sim::Move nearest_safe_ride(const Situation& seen, sim::Move wish) {
  constexpr int search_positions = 24;
  Survival survival(seen, Survival::horizon_turns * seen.vehicle.top_speed);
  const Threats threats = survival.threats();
  std::array<sim::Move, basic_moves.size() + 1> moves{wish};
  std::ranges::copy(basic_moves, moves.begin() + 1);
  std::stable_sort(moves.begin() + 1, moves.end(), [&](sim::Move a, sim::Move b) {
    return std::abs(a.steer - wish.steer) < std::abs(b.steer - wish.steer);
  });

  const auto candidates = candidates_of(seen.ground, seen.vehicle, {seen.self.motion}, moves);
  const Candidate* best = nullptr;
  std::pair<double, int> most{-1, 0};
  for (const Candidate& candidate : candidates) {
    // How long it lasts, and then how long it keeps out of the others' reach.
    std::pair<double, int> turns{};
    if (const auto crash = survival.first_crash(candidate)) {
      turns.first = crash->t - 1e-6;
    } else {
      turns = {
          survival.turns_alive(candidate, {}, search_positions),
          std::min(Threats::turns, survival.turns_alive(candidate, threats, search_positions))};
    }
    if (turns > most) std::tie(best, most) = std::pair(&candidate, turns);
    if (most == std::pair<double, int>(Survival::horizon_turns, Threats::turns)) break;
  }
  if (best != candidates.data()) {
    survival.look().explain(best->path);
    seen.explain("evade", [&] {
      const auto crash = survival.first_crash(candidates.front());
      return crash ? describe(*crash) + " is in the way" : "its route leads into a trap";
    });
  }
  return best->move;
}

}  // namespace wreckon::ai::trails
