#include "territory.hpp"

#include "wreckon/core/wide_vectors.hpp"

namespace wreckon::ai::trails {
namespace {

constexpr double u_turn_m = 14;
// What an enemy could do soon is taken in full. Further ahead it is given less than its speed,
// since a flood goes every way at once and a car must choose.
constexpr std::size_t soon_turns = 2;
constexpr double pace_soon_m = 10.5;
constexpr double pace_later_m = 5;
constexpr int close_by_cells = 4;
constexpr double worth_of_a_hope = 0.15;

/// Ground counts for more the further it lies from any wall, because that is where a car can turn.
[[gnu::always_inline]] inline double worth_of(Cells ground, double cell_m) {
  constexpr std::array worth_by_depth{0.02, 0.1, 0.5, 0.5};
  double worth = 0;
  for (const double each : worth_by_depth) {
    worth += each * count(ground);
    ground = inner(ground);
  }
  return worth * square(cell_m);
}

/// In a lane too narrow for a U-turn, what lies behind is out of reach.
void bar_the_way_back(Board& board, std::span<const Segment> walls, const Head& head) {
  const Vec2 middle = head.nose - head.facing * board.cell_m();
  const auto wall_toward = [&](Vec2 way) {
    const Segment ray{middle, middle + way * u_turn_m};
    return lerp(ray.a, ray.b, room_along(walls, ray));
  };
  const Segment bar{wall_toward(left_of(head.facing)), wall_toward(-left_of(head.facing))};
  if (distance(bar.a, bar.b) < u_turn_m) board.block(bar);
}

[[gnu::always_inline]] inline double worth_in_the_end(const Flood& flood, const Cells& open,
                                                      double cell_m) {
  return worth_of(flood.front == Cells{} ? flood.ground
                                         : flood.ground | filled(flood.front, open | flood.front),
                  cell_m);
}

[[gnu::always_inline]] inline Territory race(const Board& board, const Cells& start,
                                             Flood& enemies) {
  // Close by, a gap of two cells will do. Further off, there is no knowing that the car will come
  // to one at an angle that lets it through.
  Cells near = start;
  for (int i = 0; i < close_by_cells; ++i) near = outer(near);
  const Cells passable = outer(inner(board.free())) | (two_wide(board.free()) & near);
  const double alone = worth_of(filled(start, passable), board.cell_m());
  if (enemies.front == Cells{} && enemies.ground == Cells{}) return {alone};

  Cells open = without(passable, enemies.ground);
  Flood us{without(start, enemies.ground)};
  for (int step = 0; us.spread(open, step) && enemies.spread(open, step); ++step) {
  }
  // One side has stopped, so all that the other can still get to is its own. The enemies cannot be
  // everywhere that they could be, and counting only what is certain would have a car wall itself
  // into a corner.
  return {worth_in_the_end(us, open, board.cell_m()) + worth_of_a_hope * alone,
          worth_in_the_end(enemies, open, board.cell_m())};
}

}  // namespace

void advance_enemies(const Board& board, Flood& enemies, std::size_t turns_ahead) {
  if (enemies.front == Cells{}) return;
  const auto steps =
      std::lround((turns_ahead <= soon_turns ? pace_soon_m : pace_later_m) / board.cell_m());
  with_wide_vectors([&](auto) __attribute__((always_inline)) {
    Cells open = without(two_wide(board.free()), enemies.ground);
    for (int step = 0; step < steps; ++step) enemies.spread(open, step);
  });
}

Territory territory_of(Board board, std::span<const Segment> walls, const Head& head,
                       Flood enemies) {
  bar_the_way_back(board, walls, head);
  const Cells start = board.ahead_of(head, walls);
  return with_wide_vectors(
      [&](auto) __attribute__((always_inline)) { return race(board, start, enemies); });
}

}  // namespace wreckon::ai::trails
