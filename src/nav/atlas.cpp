#include "wreckon/nav/atlas.hpp"

#include "wreckon/nav/racing_line.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::nav {

void Atlas::warm_up() const {
  lines().warm_up();
  fields();
  roads().choke_points();
}

}  // namespace wreckon::nav
