#pragma once

#include "layout.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::nav::course {

/// The fixed checkpoints, any that are derived, and the finish line, each with its gates.
std::vector<Checkpoint> place_checkpoints(const Atlas& atlas, const Layout& layout);

}  // namespace wreckon::nav::course
