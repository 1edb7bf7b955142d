#pragma once

#include "wreckon/content/terrain.hpp"

namespace wreckon::nav {

/// What is derived from a map's terrain for finding room and ways. Any thread may ask. Positions
/// are the world's, in any repetition.
class Fields {
 public:
  /// Walls farther away than this are not looked for.
  static constexpr double clearance_cap_m = 24;

  explicit Fields(const content::Terrain& terrain);

  /// The distance to the nearest wall, up to the cap; 0 inside anything solid.
  double clearance(Vec2 point) const;
  /// Never more than `clearance`, at most 1.5 m less, and one look-up: no wall lies within it.
  double clear_radius(Vec2 point) const;

 private:
  const content::Terrain& terrain_;
};

}  // namespace wreckon::nav
