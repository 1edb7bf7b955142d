#include "wreckon/nav/fields.hpp"

#include "wreckon/nav/atlas.hpp"

namespace wreckon::nav {

const Fields& Atlas::fields() const { return fields_.get(map().terrain); }

Fields::Fields(const content::Terrain& terrain) : terrain_(terrain) {}

double Fields::clearance(Vec2 point) const {
  if (terrain_.solid_at(point)) return 0;
  double nearest_m = clearance_cap_m;
  terrain_.for_each_wall_in(around(point, nearest_m), [&](const content::Wall& wall) {
    nearest_m = std::min(nearest_m, distance(wall.segment, point));
  });
  return nearest_m;
}

double Fields::clear_radius(Vec2 point) const { return clearance(point); }

}  // namespace wreckon::nav
