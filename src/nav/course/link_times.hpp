#pragma once

#include "wreckon/nav/course.hpp"

namespace wreckon::nav::course {

std::vector<LinkTime> time_links(const Atlas& atlas, const Course& course, content::Index chassis,
                                 content::Index tyres);

}  // namespace wreckon::nav::course
