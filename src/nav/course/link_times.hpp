#pragma once

#include <map>

#include "wreckon/nav/course.hpp"

namespace wreckon::nav::course {

struct CourseTimes {
  std::vector<LinkTime> links;
  /// How a car leaves one branch changes how it can enter the next. For the routes whose lines have
  /// been timed, this is what to add to the sum of their links.
  std::map<CourseRoute, double> corrections_s;

  double correction_s(const CourseRoute& route) const {
    const auto known = corrections_s.find(route);
    return known != corrections_s.end() ? known->second : 0;
  }
};

CourseTimes time_links(const Atlas& atlas, const Course& course, content::Index chassis,
                       content::Index tyres);

}  // namespace wreckon::nav::course
