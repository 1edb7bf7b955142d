#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai::trails {

/// Square metres that each side can reach before the other.
struct Territory {
  double ours = 0;
  double theirs = 0;
};

/// The ground around a car as 64 x 64 cells, a bit each, so that a flood takes a row at a time.
class Board {
 public:
  explicit Board(const Situation& seen);

  void block(const Segment& wall);

  /// The enemies start `head_start_m` before we do. Ground too narrow to turn in counts for less.
  Territory share_out(Vec2 ours, std::span<const Vec2> theirs, double head_start_m) const;
  /// Whether any of `theirs` can get to `ours`.
  bool connects(Vec2 ours, std::span<const Vec2> theirs) const;

  static constexpr int side = 64;
  /// With an empty row above and below, so that every row has two neighbours.
  using Cells = std::array<std::uint64_t, side + 2>;

 private:
  /// Points off the board count as on its edge.
  Cells cells_at(std::span<const Vec2> points) const;

  double cell_m_ = 0;
  Vec2 origin_;
  Cells free_{};
};

}  // namespace wreckon::ai::trails
