#pragma once

#include <vector>

#include "look_ahead/sweep.hpp"

namespace wreckon::ai::trails {

/// The walls and trails near a car, and the trail that a search has laid so far.
class Walls {
 public:
  /// Those that lie within `area` are the quickest to find.
  Walls(std::vector<Segment> fixed, const Aabb& area);

  void lay(std::span<const Segment> pieces);
  /// Undoes the last pieces that were laid.
  void take_up(std::size_t pieces) { laid_.resize(laid_.size() - pieces); }

  /// The share of `ray` that lies before the first wall.
  double room_along(const Segment& ray) const;
  bool are_touched_by(const Sweep& sweep, Gap gap) const;

 private:
  static constexpr std::size_t strips = 64;
  static constexpr std::size_t group_size = 64;

  /// For each strip of the area along one axis, a bit for each wall of a group.
  struct Spans {
    std::array<std::uint64_t, strips> begun{};      ///< it begins in this strip or before
    std::array<std::uint64_t, strips> not_ended{};  ///< it ends in this strip or after
  };
  struct Group {
    Spans x;
    Spans y;
  };
  struct Strips {
    std::size_t x = 0;
    std::size_t y = 0;
  };

  Strips strips_of(Vec2 point) const;
  /// Whether `test` holds for any wall whose bounds meet `area`.
  template <class Test>
  bool any_in(const Aabb& area, const Test& test) const;

  Vec2 origin_;
  double strips_a_metre_;
  std::vector<Segment> fixed_;
  std::vector<Group> groups_;
  std::vector<std::pair<Aabb, Segment>> laid_;
};

}  // namespace wreckon::ai::trails
