#pragma once

#include <optional>
#include <string>

#include "wreckon/core/geometry.hpp"

namespace wreckon::content {

/// A named part of a map, which means nothing until a script asks about it.
struct Zone {
  std::string name;
  Polygon polygon;
  bool is_circle = false;  ///< the polygon is then only for drawing
  Vec2 centre;             ///< always inside, whatever the shape
  double radius_m = 0;     ///< of the largest circle round `centre` that fits inside
  std::string meta;

  static Zone of_polygon(Polygon polygon);
  static Zone of_circle(Vec2 centre, double radius_m);

  /// `point` is as the file would give it, and not in another repetition.
  bool holds(Vec2 point) const;
  bool meets(const Segment& path) const;
};

}  // namespace wreckon::content
