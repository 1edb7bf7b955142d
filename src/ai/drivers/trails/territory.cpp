#include "territory.hpp"

#include "wide_cells.hpp"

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

/// A row takes the place of two floats.
template <class Floats>
using CellsIn = WideCells<Floats::value / 2>;

/// The cells whose eight neighbours are all among `cells`.
template <class Set>
[[gnu::always_inline]] inline Set inner(const Set& cells) {
  const Set tall = cells & cells.moved_up() & cells.moved_down();
  return tall & tall.moved_left() & tall.moved_right();
}

/// The cells and their eight neighbours.
template <class Set>
[[gnu::always_inline]] inline Set outer(const Set& cells) {
  const Set tall = cells | cells.moved_up() | cells.moved_down();
  return tall | tall.moved_left() | tall.moved_right();
}

/// The cells that lie in some square of two by two.
template <class Set>
[[gnu::always_inline]] inline Set two_wide(const Set& cells) {
  const Set pairs = cells & cells.moved_left();
  const Set corners = pairs & (pairs.moved_up() | pairs.moved_down());
  return corners | corners.moved_right();
}

/// One step of a flood over `open`, which holds `ground`. Diagonal steps every other time make it
/// nearly round. A diagonal goes across and then up, so that it cannot slip through a slanting
/// wall.
template <class Set>
[[gnu::always_inline]] inline Set spread(const Set& ground, const Set& open, bool diagonally) {
  const Set across = (ground | ground.moved_left() | ground.moved_right()) & open;
  if (diagonally) return (across | across.moved_up() | across.moved_down()) & open;
  return (across | ground.moved_up() | ground.moved_down()) & open;
}

/// Ground counts for more the further it lies from any wall, because that is where a car can turn.
template <class Set>
[[gnu::always_inline]] inline double worth_of(Set ground, double cell_m) {
  constexpr std::array worth_by_depth{0.005, 0.1, 0.5, 0.5};
  double worth = 0;
  for (const double each : worth_by_depth) {
    worth += each * ground.count();
    ground = inner(ground);
  }
  return worth * square(cell_m);
}

/// In a lane too narrow for a U-turn, what lies behind is out of reach.
void bar_the_way_back(Board& board, const Walls& walls, const Head& head) {
  const Vec2 middle = head.nose - head.facing * board.cell_m();
  const auto wall_toward = [&](Vec2 way) {
    const Segment ray{middle, middle + way * u_turn_m};
    return lerp(ray.a, ray.b, walls.room_along(ray));
  };
  const Vec2 left = wall_toward(left_of(head.facing));
  if (distance(left, middle) >= u_turn_m) return;
  const Segment bar{left, wall_toward(-left_of(head.facing))};
  if (distance(bar.a, bar.b) < u_turn_m) board.block(bar);
}

template <class Set>
[[gnu::always_inline]] inline Territory race(const Board& board, const Set& start, Set theirs) {
  // Close by, a gap of two cells will do. Further off, there is no knowing that the car will come
  // to one at an angle that lets it through.
  Set near = start;
  for (int i = 0; i < close_by_cells; ++i) near = outer(near);
  const Set free(board.free());
  const Set passable = outer(inner(free)) | (two_wide(free) & near);
  if (theirs.empty()) return {worth_of(start.filled(passable), board.cell_m())};

  Set ours = start.without(theirs);
  const Set open = passable | ours | theirs;
  for (bool both_grew = true; both_grew;) {
    ours = spread(ours, open.without(theirs), true);
    theirs = spread(theirs, open.without(ours), true);
    const Set more_of_ours = spread(ours, open.without(theirs), false);
    both_grew = !more_of_ours.without(ours).empty();
    ours = more_of_ours;
    const Set more_of_theirs = spread(theirs, open.without(ours), false);
    both_grew &= !more_of_theirs.without(theirs).empty();
    theirs = more_of_theirs;
  }
  // One side has stopped, so all that the other can still get to is its own.
  ours = ours.filled(open.without(theirs));
  theirs = theirs.filled(open.without(ours));
  // The enemies cannot be everywhere that they could be, and counting only what is certain would
  // have a car wall itself into a corner.
  const double alone = worth_of((start | ours).filled(passable), board.cell_m());
  return {worth_of(ours, board.cell_m()) + worth_of_a_hope * alone,
          worth_of(theirs, board.cell_m())};
}

}  // namespace

bool is_connected(const Board& board, const Cells& from, const Cells& to) {
  return with_wide_vectors([&](auto floats) __attribute__((always_inline)) {
    using Set = CellsIn<decltype(floats)>;
    return !(Set(from).filled(Set(board.free())) & Set(to)).empty();
  });
}

double room_from(const Board& board, const Cells& start) {
  constexpr double worth_of_a_lane = 0.3;
  return with_wide_vectors([&](auto floats) __attribute__((always_inline)) {
    using Set = CellsIn<decltype(floats)>;
    const Set room = Set(start).filled(two_wide(Set(board.free())));
    return std::lerp(outer(inner(room)).count(), room.count(), worth_of_a_lane);
  });
}

void advance_enemies(const Board& board, Cells& enemies, std::size_t turns_ahead) {
  const auto steps =
      std::lround((turns_ahead <= soon_turns ? pace_soon_m : pace_later_m) / board.cell_m());
  with_wide_vectors([&](auto floats) __attribute__((always_inline)) {
    using Set = CellsIn<decltype(floats)>;
    Set ground(enemies);
    const Set open = two_wide(Set(board.free())) | ground;
    for (int step = 0; step < steps; ++step) ground = spread(ground, open, step % 2 == 0);
    enemies = ground.cells();
  });
}

Territory territory_of(Board board, const Walls& walls, const Head& head, const Cells& enemies) {
  bar_the_way_back(board, walls, head);
  const Cells start = board.ahead_of(head, walls);
  return with_wide_vectors([&](auto floats) __attribute__((always_inline)) {
    using Set = CellsIn<decltype(floats)>;
    return race(board, Set(start), Set(enemies));
  });
}

}  // namespace wreckon::ai::trails
