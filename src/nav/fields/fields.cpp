#include "wreckon/nav/fields.hpp"

#include "fields/sectors.hpp"
#include "wreckon/nav/atlas.hpp"

namespace wreckon::nav {

const Fields& Atlas::fields() const { return deriver().fields_.get(map().terrain); }

Fields::Fields(const content::Terrain& terrain)
    : terrain_(terrain), sectors_(std::make_unique<const sectors::Sectors>(terrain)) {}

Fields::~Fields() = default;

double Fields::clearance(Vec2 point) const {
  if (terrain_.solid_at(point)) return 0;
  double nearest_m = clearance_cap_m;
  terrain_.for_each_wall_in(around(point, nearest_m), [&](const content::Wall& wall) {
    nearest_m = std::min(nearest_m, distance(wall.segment, point));
  });
  return nearest_m;
}

double Fields::clear_radius(Vec2 point) const {
  constexpr double rounding_m = 1e-4;
  const Vec2 at_home = point + terrain_.shift_toward(point, {});
  const double off_centre_m = distance(at_home, sectors::snapped(at_home)) + rounding_m;
  return std::max(0.0, sectors_->room_at(at_home) * sectors::room_unit_m - off_centre_m);
}

bool Fields::clear_along(const Segment& line, double radius_m) const {
  // A long diagonal's bounds take in far more walls than its pieces' do.
  constexpr double piece_m = 64;
  constexpr double most_pieces = 4096;
  const double length_m = distance(line.a, line.b);
  const int pieces = static_cast<int>(std::min(length_m / piece_m, most_pieces)) + 1;
  for (int piece = 0; piece < pieces; ++piece) {
    const Box swath{lerp(line.a, line.b, (piece + 0.5) / pieces), unit(line.b - line.a),
                    length_m / pieces / 2, radius_m};
    const auto in_swath = [&](const content::Wall& wall) { return overlaps(swath, wall.segment); };
    if (terrain_.any_wall_in(bounds_of(swath), in_swath)) return false;
  }
  return true;
}

std::size_t Fields::cached_sectors() const { return sectors_->size(); }

void Fields::empty_caches() const { sectors_->clear(); }

}  // namespace wreckon::nav
