#include "board.hpp"
#include "fight/scorer.hpp"
#include "fight/tune.hpp"
#include "maze.hpp"
#include "riders.hpp"

namespace wreckon::ai::trails {

sim::Move scored_ride(const Situation& seen) {
  const bool b = seen.self.id == T("rk_id", 0);
  const int search_budget = b ? T("rb_budget", 30) : T("ra_budget", 30);
  const double trap_share = b ? T("rb_share", .5) : T("ra_share", .5);
  Maze maze(seen);
  const Board board(seen);
  const Threats threats = maze.threats();
  const auto options = fight::options_of(seen.ground, seen.vehicle, seen.self.motion, basic_moves);

  // A trap is a move that cannot be survived for long, or that shuts the car in a smaller room.
  std::array<double, options.size()> rooms{};
  std::array<int, options.size()> turns_alive{};
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (!maze.is_clear(options[i])) continue;
    const Option* plan = &options[i];
    turns_alive[i] = maze.turns_alive({&plan, 1}, {}, search_budget);
    Board after = board;
    for (const Segment& piece : maze.trail_of(options[i])) after.block(piece);
    rooms[i] = after.share_out(maze.nose_after(options[i]), {}, 0).ours;
  }
  const int longest = std::ranges::max(turns_alive);
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (turns_alive[i] < longest) rooms[i] = -1;
  }
  const double least_room = trap_share * std::ranges::max(rooms);

  return fight::best_scored(seen, options, [&](const Option& option, double /*to_beat*/) {
    fight::Marks marks{.no_trap = rooms[&option - options.data()] >= least_room,
                       .keeps_clear = !maze.crosses(option, threats.in_turn(0)),
                       .distance_m = infinity};
    for (const sim::Car* car : seen.view.cars) {
      if (!seen.is_enemy(*car)) continue;
      marks.distance_m =
          std::min(marks.distance_m, distance(maze.nose_after(option), car->position()));
    }
    return marks;
  });
}

}  // namespace wreckon::ai::trails
