#include "board.hpp"

namespace wreckon::ai::trails {

Board::Board(const LookAhead& look) {
  const Situation& seen = look.seen();
  constexpr double finest_cell_m = 2;
  constexpr double coarsest_cell_m = 3.2;
  const Aabb extent = seen.atlas.map().extent;
  const double span_m = std::max(extent.size().x, extent.size().y);
  cell_m_ = std::clamp(span_m / (board_side - 1), finest_cell_m, coarsest_cell_m);
  const Vec2 half = Vec2{board_side, board_side} * (cell_m_ / 2);
  const bool holds_the_map = span_m <= board_side * cell_m_ && seen.setting.terrain.parts().bounds;
  const Vec2 corner = (holds_the_map ? extent.centre() : seen.self.position()) - half;
  // A board that follows the car moves by whole cells, so that walls keep their shape on it.
  origin_ = holds_the_map
                ? corner
                : Vec2{std::round(corner.x / cell_m_), std::round(corner.y / cell_m_)} * cell_m_;
  // Each driver's cells lie differently, so that how they fall on a map favours neither start.
  Dice habit = seen.habit("board");
  origin_ += Vec2{habit.uniform(-0.5, 0.5), habit.uniform(-0.5, 0.5)} * cell_m_;
  free_.words.fill(~std::uint64_t{0});
  look.for_each_line_in({origin_, origin_ + half * 2}, [&](const Segment& wall) { block(wall); });
}

void Board::block(const Segment& wall) {
  const Segment line{(wall.a - origin_) / cell_m_, (wall.b - origin_) / cell_m_};
  const double cells = std::max(distance(line.a, line.b), 1.0);
  const double nearest = nearest_fraction(line, {board_side / 2.0, board_side / 2.0});
  const double from = std::max(0.0, nearest - board_side / cells);
  const double to = std::min(1.0, nearest + board_side / cells);
  const int steps = static_cast<int>((to - from) * cells) + 1;
  for (int step = 0; step <= steps; ++step) {
    const Vec2 at = lerp(line.a, line.b, from + (to - from) * step / steps);
    if (at.x < 0 || at.y < 0 || at.x >= board_side || at.y >= board_side) continue;
    free_.row(static_cast<unsigned>(at.y)) &= ~(std::uint64_t{1} << static_cast<unsigned>(at.x));
  }
}

Cells Board::ahead_of(const Head& head, const Walls& walls) const {
  constexpr std::array<Vec2, 4> probes{{{0.5, 0}, {1.5, 0}, {1.5, 1}, {1.5, -1}}};
  const Vec2 nose = (head.nose - origin_) / cell_m_;
  const bool on_board = contains(Aabb{{}, {board_side, board_side}}, nose);
  Cells cells;
  for (const Vec2 probe : probes) {
    const Vec2 at = nose + rotate(probe, head.facing);
    const auto column = static_cast<unsigned>(std::clamp(at.x, 0.0, board_side - 1.0));
    const auto row = static_cast<unsigned>(std::clamp(at.y, 0.0, board_side - 1.0));
    const Vec2 middle = origin_ + Vec2{column + 0.5, row + 0.5} * cell_m_;
    if (on_board && walls.room_along({head.nose, middle}) < 1) continue;
    cells.row(row) |= std::uint64_t{1} << column & free_.row(row);
  }
  return cells;
}

}  // namespace wreckon::ai::trails
