#include "board.hpp"

#include <bit>

#include "fight/tune.hpp"
#include "maze.hpp"

namespace wreckon::ai::trails {
namespace {

using Cells = Board::Cells;
constexpr int side = Board::side;

constexpr double finest_cell_m = 2;
constexpr double coarsest_cell_m = 3.2;
constexpr int most_steps = 2 * side;

/// Moves `front` on a step into `open`. Taking diagonal steps every other time makes a flood nearly
/// round. A diagonal goes across and then up, so that it cannot slip through a slanting wall.
bool advance(Cells& front, const Cells& open, bool diagonal) {
  Cells across{};
  Cells rising{};
  const std::uint64_t keep = diagonal ? ~std::uint64_t{0} : 0;
  for (int row = 1; row <= side; ++row) {
    across[row] = (front[row] << 1U | front[row] >> 1U) & open[row];
    rising[row] = front[row] | (across[row] & keep);
  }
  std::uint64_t any = 0;
  for (int row = 1; row <= side; ++row) {
    front[row] = (across[row] | rising[row - 1] | rising[row + 1]) & open[row];
    any |= front[row];
  }
  return any != 0;
}

/// The cells that lie in some free square of three by three.
Cells roomy(const Cells& cells) {
  Cells middles{};
  for (int row = 1; row <= side; ++row) {
    const std::uint64_t tall = cells[row - 1] & cells[row] & cells[row + 1];
    middles[row] = tall & tall << 1U & tall >> 1U;
  }
  Cells found{};
  for (int row = 1; row <= side; ++row) {
    const std::uint64_t tall = middles[row - 1] | middles[row] | middles[row + 1];
    found[row] = tall | tall << 1U | tall >> 1U;
  }
  return found;
}

double count(const Cells& cells) {
  int total = 0;
  for (const std::uint64_t row : cells) total += std::popcount(row);
  return total;
}

}  // namespace

Board::Board(const Situation& seen) {
  const Aabb extent = seen.atlas.map().extent;
  const double span_m = std::max(extent.size().x, extent.size().y);
  cell_m_ = std::clamp(span_m / (side - 1), finest_cell_m, coarsest_cell_m);
  const Vec2 half = Vec2{side, side} * (cell_m_ / 2);
  const bool holds_the_map = span_m <= side * cell_m_ && seen.setting.terrain.parts().bounds;
  const Vec2 corner = (holds_the_map ? extent.centre() : seen.self.position()) - half;
  // A board that follows the car moves by whole cells, so that walls keep their shape on it.
  origin_ = holds_the_map
                ? corner
                : Vec2{std::round(corner.x / cell_m_), std::round(corner.y / cell_m_)} * cell_m_;
  std::fill_n(free_.begin() + 1, side, ~std::uint64_t{0});
  for_each_barrier(seen, {origin_, origin_ + half * 2}, [&](const Segment& wall) { block(wall); });
}

void Board::block(const Segment& wall) {
  const Segment line{(wall.a - origin_) / cell_m_, (wall.b - origin_) / cell_m_};
  const double cells = std::max(distance(line.a, line.b), 1.0);
  const double nearest = nearest_fraction(line, {side / 2.0, side / 2.0});
  const double from = std::max(0.0, nearest - side / cells);
  const double to = std::min(1.0, nearest + side / cells);
  const int steps = static_cast<int>((to - from) * cells) + 1;
  for (int step = 0; step <= steps; ++step) {
    const Vec2 at = lerp(line.a, line.b, from + (to - from) * step / steps);
    if (at.x < 0 || at.y < 0 || at.x >= side || at.y >= side) continue;
    free_[static_cast<int>(at.y) + 1] &= ~(std::uint64_t{1} << static_cast<unsigned>(at.x));
  }
}

Cells Board::cells_at(std::span<const Vec2> points) const {
  const auto index = [&](double metres) {
    return static_cast<unsigned>(std::clamp(metres / cell_m_, 0.0, side - 1.0));
  };
  Cells cells{};
  for (const Vec2 point : points) {
    cells[index(point.y - origin_.y) + 1] |= std::uint64_t{1} << index(point.x - origin_.x);
  }
  return cells;
}

Territory Board::share_out(Vec2 ours, std::span<const Vec2> theirs, double head_start_m) const {
  Cells open = free_;
  Cells our_front = cells_at({&ours, 1});
  Cells their_front = cells_at(theirs);
  Cells our_ground{};
  Cells their_ground{};
  const auto claim = [&](Cells& front, Cells& ground, int step) {
    const bool grew = advance(front, open, step % 2 == 0);
    for (int row = 1; row <= side; ++row) {
      ground[row] |= front[row];
      open[row] &= ~front[row];
    }
    return grew;
  };
  bool we_grow = true;
  bool they_grow = !theirs.empty();
  for (int step = -static_cast<int>(head_start_m / cell_m_);
       step < most_steps && (we_grow || they_grow); ++step) {
    if (we_grow && step >= 0) we_grow = claim(our_front, our_ground, step);
    if (they_grow) they_grow = claim(their_front, their_ground, step);
  }
  const auto worth = [&](const Cells& ground) {
    return std::lerp(count(roomy(ground)), count(ground), T("narrow", .3)) * square(cell_m_);
  };
  return {worth(our_ground), worth(their_ground)};
}

bool Board::connects(Vec2 ours, std::span<const Vec2> theirs) const {
  const Cells goal = cells_at(theirs);
  Cells open = free_;
  Cells front = cells_at({&ours, 1});
  for (int row = 1; row <= side; ++row) open[row] |= goal[row];
  for (int step = 0; step < most_steps && advance(front, open, true); ++step) {
    for (int row = 1; row <= side; ++row) {
      if ((front[row] & goal[row]) != 0) return true;
      open[row] &= ~front[row];
    }
  }
  return false;
}

}  // namespace wreckon::ai::trails
