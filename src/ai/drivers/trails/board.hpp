#pragma once

#include "cells.hpp"
#include "survival.hpp"

namespace wreckon::ai::trails {

/// The ground around a car, as cells that are free or blocked.
class Board {
 public:
  explicit Board(const LookAhead& look);

  double cell_m() const { return cell_m_; }
  const Cells& free() const { return free_; }

  void block(const Segment& wall);

  /// The free cells just ahead of `head` that none of `walls` parts from it. A head that is off the
  /// board counts as on its edge.
  Cells ahead_of(const Head& head, const Walls& walls) const;

 private:
  Cells free_;
  double cell_m_ = 0;
  Vec2 origin_;
};

}  // namespace wreckon::ai::trails
