#include "wreckon/nav/atlas.hpp"

#include "wreckon/nav/course.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::nav {

void Atlas::warm_up() const {
  course();
  if (map().is_raced()) course().warm_up();
  fields();
  roads().choke_points();
}

}  // namespace wreckon::nav
