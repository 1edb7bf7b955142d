#pragma once

#include <memory>
#include <vector>

#include "wreckon/content/terrain.hpp"
#include "wreckon/nav/verdict.hpp"

namespace wreckon::nav {

struct Trace;
namespace sectors {
class Sectors;
}

struct WayQuery {
  Vec2 from;
  Vec2 to;
  double radius_m = 1;          ///< the room that is needed on each side
  double reach_m = 0;           ///< how near to `to` will do, where it lies in or against a wall
  int budget = 256;             ///< parts of sectors to expand
  double horizon_m = infinity;  ///< only about this much of the way is worked out
};

/// Straight legs between corners. It takes no account of how a car turns.
struct Way {
  Verdict verdict = Verdict::found;
  std::vector<Vec2> corners;  ///< from the start on
  bool whole = true;          ///< false if it stops at the horizon
};

/// What is derived from a map's terrain for finding room and ways. It is worked out a sector at a
/// time, as it is asked for, and kept in bounded caches that change no result. Any thread may ask.
/// Positions are the world's, in any repetition.
class Fields {
 public:
  /// Walls farther away than this are not looked for.
  static constexpr double clearance_cap_m = 24;

  explicit Fields(const content::Terrain& terrain);
  ~Fields();

  const content::Terrain& terrain() const { return terrain_; }

  /// The distance to the nearest wall, up to the cap; 0 inside anything solid.
  double clearance(Vec2 point) const;
  /// Never more than `clearance`, at most 1.6 m less, and one look-up: no wall lies within it.
  double clear_radius(Vec2 point) const;
  /// Whether no wall comes within `radius_m` of either side of `line`.
  bool clear_along(const Segment& line, double radius_m) const;

  /// Roughly how much ground can be reached from `point`, looking about 80 m each way.
  double reachable_m2(Vec2 point, double radius_m) const;

  Way way(const WayQuery& query, Trace* trace = nullptr) const;
  /// Deepens the budget until the verdict is no longer `partial`, or a limit is reached.
  Way whole_way(WayQuery query, Trace* trace = nullptr) const;

  std::size_t cached_sectors() const;
  void empty_caches() const;

 private:
  const content::Terrain& terrain_;
  std::unique_ptr<const sectors::Sectors> sectors_;
};

double length_of(std::span<const Vec2> corners);
/// The corners of the part of a way between two distances along it. There is at least one.
std::vector<Vec2> stretch_of(std::span<const Vec2> corners, double from_m, double to_m);

}  // namespace wreckon::nav
