#pragma once

#include <memory>
#include <span>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/nav/course_graph.hpp"

namespace wreckon::nav {

struct LinePoint {
  Vec2 position;
  double curvature = 0;
  /// The most from which a whole car, using all its grip, can take every bend ahead. The engine
  /// plays no part, so for a car with less grip it scales by a square root.
  double limit = 0;
  double speed = 0;  ///< on a perfect flying lap
  double grip = 0;   ///< m/s², on the ground here
};

/// It has a point on each of the route's sections. A stage's comes to rest beyond the finish.
struct RacingLine {
  std::vector<LinePoint> points;
  double lap_s = 0;  ///< a perfect flying lap, or a stage from a standing start
};

/// The lines for one chassis on one type of tyres.
struct Lanes {
  RacingLine fastest;
  // Two cars can race side by side on these, wherever the road has room.
  RacingLine left;
  RacingLine right;
};

struct LineStretch {
  double length_m = 0;
  double seconds = 0;
};

/// The lines along one route of a course, for every chassis and type of tyres. Each is derived when
/// it is first asked for, from any thread.
class RacingLines {
 public:
  RacingLines(const content::Map& map, const content::Catalogue& catalogue,
              const CourseGraph& graph, const CourseRoute& route);
  ~RacingLines();

  const Lanes& lanes(content::Index chassis, content::Index tyres) const;
  bool loop() const { return loop_; }
  /// The last section at or before this course distance, which wraps round a loop.
  std::size_t section_at(double distance_m) const;
  /// The part of `line` from one course distance to a later one.
  LineStretch between(const RacingLine& line, double from_m, double to_m) const;

 private:
  struct Survey;

  std::vector<double> sections_m_;  ///< their course distances
  double length_m_;
  bool loop_;
  std::unique_ptr<const Survey> survey_;
};

}  // namespace wreckon::nav
