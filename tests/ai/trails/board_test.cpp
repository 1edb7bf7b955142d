#include "drivers/trails/walls.hpp"
#include "drivers/trails/wide_cells.hpp"
#include "support/catch.hpp"
#include "wreckon/core/dice.hpp"

namespace wreckon::test::board {

using namespace ai::trails;

static void fill_cell_by_cell(const Cells& open, unsigned x, unsigned y, Cells& found) {
  std::vector<std::pair<unsigned, unsigned>> waiting{{x, y}};
  while (!waiting.empty()) {
    std::tie(x, y) = waiting.back();
    waiting.pop_back();
    if (x >= board_side || y >= board_side || ((open.row(y) & ~found.row(y)) >> x & 1U) == 0)
      continue;
    found.row(y) |= std::uint64_t{1} << x;
    waiting.insert(waiting.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
  }
}

template <std::size_t Words>
static void check_against_single_cells(Dice& dice) {
  Cells open;
  for (std::uint64_t& row : open.words) row = dice.next() | (dice.next() & dice.next());
  Cells start;
  Cells expected;
  for (int seed = 0; seed < 3; ++seed) {
    const auto x = static_cast<unsigned>(dice.below(board_side));
    const auto y = static_cast<unsigned>(dice.below(board_side));
    start.row(y) |= std::uint64_t{1} << x;
    fill_cell_by_cell(open, x, y, expected);
  }
  const WideCells<Words> wide(open);
  REQUIRE(WideCells<Words>(start).filled(wide).cells() == expected);

  const Cells up = wide.moved_up().cells();
  const Cells down = wide.moved_down().cells();
  for (unsigned y = 0; y < board_side; ++y) {
    REQUIRE(up.row(y) == (y > 0 ? open.row(y - 1) : 0));
    REQUIRE(down.row(y) == (y + 1 < board_side ? open.row(y + 1) : 0));
  }
}

TEST_CASE("cells move and fill alike in vectors of every size") {
  Dice dice(GENERATE(range(0, 10)));
  check_against_single_cells<2>(dice);
  check_against_single_cells<4>(dice);
  check_against_single_cells<8>(dice);
}

TEST_CASE("the index of walls misses none, inside its area or outside") {
  Dice dice(GENERATE(range(0, 10)));
  const auto any_line = [&] {
    const Vec2 from{dice.uniform(-80, 80), dice.uniform(-80, 80)};
    return Segment{from, from + direction(dice.uniform(-pi, pi)) * dice.uniform(1, 40)};
  };
  std::vector<Segment> lines(dice.below(200));
  std::ranges::generate(lines, any_line);
  Walls walls(lines, around(Vec2{}, 50));
  const std::array laid{any_line(), any_line()};
  walls.lay(laid);
  walls.take_up(1);
  lines.push_back(laid[0]);
  for (int i = 0; i < 200; ++i) {
    const Segment ray = any_line();
    double room = 1;
    for (const Segment& line : lines) room = std::min(room, intersect(ray, line).value_or(1));
    REQUIRE(walls.room_along(ray) == room);
  }
}

}  // namespace wreckon::test::board
