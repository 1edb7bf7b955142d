#pragma once

#include "wreckon/nav/course_graph.hpp"

namespace wreckon::nav::course {

/// One route as one road, with a curve through each junction. A stage's goes on past its finish.
struct RoutePath {
  content::Path path;
  // For each point of its centre line.
  std::vector<double> course_m;  ///< rising; below 0 on a branch that begins before the start line
  std::vector<Side> sides;
  double course_length_m = 0;

  /// The point of the centre line at or before this distance along `path`.
  std::size_t point_at(double along_m) const;
  double course_m_at(double along_m) const;
};

RoutePath path_of(const content::Map& map, const CourseGraph& graph, const CourseRoute& route);

/// How far before a stage's end its finish line is: none, unless a wall stands close behind it.
double finish_setback_m(const content::Map& map, const CourseGraph& graph);

}  // namespace wreckon::nav::course
