#include "wreckon/nav/atlas.hpp"

namespace wreckon::nav {

void Atlas::warm_up() const {
  lines();
  fields();
  roads();
}

}  // namespace wreckon::nav
