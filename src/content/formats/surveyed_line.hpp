#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/json.hpp"
#include "wreckon/core/geometry.hpp"

namespace wreckon::content {

/// What a line CSV says, in its own units.
struct SurveyedLine {
  struct Point {
    Vec2 position;
    std::optional<Vec2> right_and_left;  ///< for all points or none
    int line = 0;
  };

  std::vector<Point> points;
  std::optional<double> scale;
  std::optional<double> width_m;
  bool loop = true;
};

/// A native document with one walled road. Throws BadContent if the line looks half written, or
/// looks like a model that has no scale.
Json road_along(SurveyedLine line, const std::string& file);

}  // namespace wreckon::content
