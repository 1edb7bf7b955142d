#include "wreckon/nav/passage.hpp"

#include "racing/corridor.hpp"

namespace wreckon::nav {
namespace {

using racing::Span;

constexpr double coarse_step_m = 4;
constexpr double fine_step_m = 0.8;
/// What a car needs to spare on each side.
constexpr double least_spare_m = 0.15;

/// The openings that a car can steer into from those of the section before.
std::vector<Span> reached_from(std::span<const Span> before, std::vector<Span> openings) {
  constexpr double sidestep_m = 2 * fine_step_m;
  std::erase_if(openings, [&](Span to) {
    return std::ranges::none_of(before, [&](Span from) {
      return to.low < from.high + sidestep_m && from.low < to.high + sidestep_m;
    });
  });
  return openings;
}

void extend(std::vector<RoadStretch>& stretches, double along_m) {
  if (stretches.empty() || along_m - stretches.back().last_m > coarse_step_m) {
    stretches.push_back({along_m, along_m});
  }
  stretches.back().last_m = along_m;
}

}  // namespace

PassageFinder::PassageFinder(const content::Map& map)
    : map_(map), obstacles_(racing::index_obstacles(map)) {}

bool PassageFinder::may_be_obstructed(const content::PathPoint& section, double car_width_m) const {
  const Aabb area =
      bounds_of(Segment{section.beside(section.left_m), section.beside(-section.right_m)})
          .grown(coarse_step_m + car_width_m);
  const auto& bounds = map_.terrain.parts().bounds;
  return section.left_m + section.right_m < car_width_m + 1 ||
         (bounds && !(contains(*bounds, area.low) && contains(*bounds, area.high))) ||
         map_.terrain.any_repetition(
             area, obstacles_.bounds(),
             [&](Vec2 shift) {
               return obstacles_.any_in(area.shifted(-shift), [](std::size_t) { return true; });
             });
}

Passage PassageFinder::along(const PathPiece& piece, double car_width_m, Side side) const {
  const double radius_m = car_width_m / 2 + least_spare_m;
  const std::vector<Span> anywhere{{-infinity, infinity}};
  std::vector<Span> reached = anywhere;
  Passage passage;
  for (double along_m = 0; along_m <= piece.length_m;) {
    const content::PathPoint section = piece.at(along_m);
    if (!may_be_obstructed(section, car_width_m)) {
      reached = anywhere;
      along_m += coarse_step_m;
      continue;
    }
    // Without walls, a car's side may hang over the road's edge.
    const double inset_m = piece.path->walls ? radius_m : 0;
    std::vector<Span> open = racing::clear_spans(
        map_.terrain, section, {inset_m - section.right_m, section.left_m - inset_m}, radius_m);
    if (open.size() > 1) extend(passage.islands, along_m);
    racing::keep_to_side(open, side);
    reached = reached_from(reached, std::move(open));
    if (reached.empty()) {
      extend(passage.blockages, along_m);
      reached = anywhere;
    }
    along_m += fine_step_m;
  }
  return passage;
}

bool is_blocked_by(std::span<const Box> bodies, const content::Terrain& terrain,
                   const PathPiece& piece, double car_width_m, Side side) {
  // Drivers give a car more room than they do a wall.
  constexpr double spare_m = 0.35;
  const double radius_m = car_width_m / 2 + spare_m;
  std::vector<Span> reached{{-infinity, infinity}};
  for (double along_m = 0; piece.path->walls && along_m <= piece.length_m; along_m += fine_step_m) {
    const content::PathPoint section = piece.at(along_m);
    const double inset_m = car_width_m / 2 + least_spare_m;
    std::vector<Span> open = racing::clear_spans(
        terrain, section, {inset_m - section.right_m, section.left_m - inset_m}, inset_m);
    racing::keep_to_side(open, side);
    for (const Box& body : bodies) racing::take_out_body(open, section, body, radius_m);
    reached = reached_from(reached, std::move(open));
    if (reached.empty()) return true;
  }
  return false;
}

}  // namespace wreckon::nav
