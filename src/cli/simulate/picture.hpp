#pragma once

#include <map>
#include <string>
#include <vector>

#include "wreckon/game/match.hpp"

namespace wreckon::cli {
class Svg;
}

namespace wreckon::cli::simulate {

/// A match from above: the map, the racing line, where each car went, and what it hit.
class Picture {
 public:
  void add(const sim::Outcome& outcome);
  std::string svg(const game::Match& match) const;

 private:
  /// A new stretch begins wherever the car was moved without driving.
  using Trace = std::vector<std::vector<Vec2>>;

  void draw_traces(Svg& svg, const game::Match& match) const;
  void draw_events(Svg& svg) const;

  std::map<CarId, Trace> traces_;
  std::vector<sim::Event> events_;
};

}  // namespace wreckon::cli::simulate
