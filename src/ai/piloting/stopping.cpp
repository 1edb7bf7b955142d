#include "stopping.hpp"

namespace wreckon::ai::piloting {

static bool stops_clear(const Situation& seen, sim::Move move) {
  constexpr int longest_stop_turns = 12;
  constexpr double harmless_speed = 1;
  const auto hits_a_wall = [&](const sim::Sample& sample) {
    return seen.setting.terrain.blocks(sim::body_of(*seen.vehicle.chassis, sample));
  };
  sim::Motion motion = seen.self.motion;
  for (int turn = 0; turn < longest_stop_turns; ++turn) {
    const sim::Flight flight = sim::fly(seen.ground, seen.vehicle, motion, move);
    if (std::ranges::any_of(flight.samples, hits_a_wall)) return false;
    motion = flight.end;
    if (length(motion.velocity) < harmless_speed) break;
  }
  return true;
}

std::optional<sim::Move> safe_stop(const Situation& seen) {
  // clang-format off
  constexpr std::array<sim::Move, 7> stops{{
      {0, -1}, {-0.2, -0.8}, {0.2, -0.8}, {-0.4, -0.5}, {0.4, -0.5}, {-0.8, -0.25}, {0.8, -0.25}}};
  // clang-format on
  for (const sim::Move move : stops) {
    if (stops_clear(seen, move)) return move;
  }
  return std::nullopt;
}

}  // namespace wreckon::ai::piloting
