#include "board.hpp"
#include "fight/scorer.hpp"
#include "riders.hpp"

namespace wreckon::ai::trails {

/// In cells, of which those in narrow lanes count for less.
static double room_after(const Option& option, const Maze& maze, Board board) {
  constexpr double worth_of_a_lane = 0.3;
  const Head head = maze.head_after(option);
  for (const Segment& piece : maze.trail_of(option)) board.block(piece);
  const Cells room = filled(board.ahead_of(head, maze.walls()), two_wide(board.free()));
  return std::lerp(count(outer(inner(room))), count(room), worth_of_a_lane);
}

sim::Move scored_ride(const Situation& seen) {
  constexpr int search_positions = 24;
  constexpr double share_of_largest_room = 0.8;
  Maze maze(seen, Maze::horizon_turns * seen.vehicle.min_speed + 2 * seen.vehicle.top_speed);
  const Board board(seen);
  const Threats threats = maze.threats();
  const auto options = fight::options_of(seen.ground, seen.vehicle, seen.self.motion, basic_moves);

  std::array<fight::Marks, options.size()> marks;
  std::array<int, options.size()> turns_out_of_reach{};
  std::array<int, options.size()> turns_alive{};
  for (std::size_t i = 0; i < options.size(); ++i) {
    const Option* option = &options[i];
    marks[i] = {.move = option->move, .distance_m = infinity};
    for (const sim::Car* car : seen.view.cars) {
      if (!seen.is_enemy(*car)) continue;
      const double distance_m = distance(maze.head_after(*option).nose, car->position());
      marks[i].distance_m = std::min(marks[i].distance_m, distance_m);
    }
    if (!maze.is_clear(*option)) continue;
    turns_out_of_reach[i] = maze.turns_alive(*option, threats, search_positions);
    turns_alive[i] = turns_out_of_reach[i] == Maze::horizon_turns || threats.empty()
                         ? turns_out_of_reach[i]
                         : maze.turns_alive(*option, {}, search_positions);
  }

  // A trap cannot be survived for as long as another move can, or shuts the car in a smaller room.
  std::array<double, options.size()> rooms{};
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (turns_alive[i] < std::ranges::max(turns_alive)) continue;
    rooms[i] = 1 + room_after(options[i], maze, board);
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    marks[i].no_trap = rooms[i] >= share_of_largest_room * std::ranges::max(rooms);
    marks[i].keeps_clear = turns_out_of_reach[i] == std::ranges::max(turns_out_of_reach);
  }
  return fight::best_scored(seen, marks);
}

}  // namespace wreckon::ai::trails
