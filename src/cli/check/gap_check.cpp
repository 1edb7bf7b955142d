#include <fmt/format.h>

#include <map>

#include "check/inspection.hpp"

namespace wreckon::cli::check {
namespace {

/// A side of an obstacle, or of the bounds. Each side of the bounds has an owner of its own.
struct OwnedSide {
  Segment segment;
  std::size_t owner = 0;
};

/// The shortest way from one segment to the other.
Segment shortest_link(const Segment& a, const Segment& b) {
  if (intersect(a, b)) return {a.a, a.a};
  const std::array<Segment, 4> links{{{a.a, nearest_point(b, a.a)},
                                      {a.b, nearest_point(b, a.b)},
                                      {nearest_point(a, b.a), b.a},
                                      {nearest_point(a, b.b), b.b}}};
  return std::ranges::min(links, {}, [](const Segment& link) { return distance(link.a, link.b); });
}

/// Obstacles smaller than a car are left out: a row of posts is meant as a barrier.
std::vector<OwnedSide> sides_of_large_things(const Inspection& inspection) {
  std::vector<OwnedSide> sides;
  const std::size_t obstacles = inspection.origins.obstacles.size();
  for (std::size_t owner = 0; owner < obstacles; ++owner) {
    const Polygon& polygon = inspection.map().obstacles[owner].polygon;
    if (length(bounds_of(polygon).size()) < inspection.car.length_m) continue;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      sides.push_back({{polygon[i], polygon[(i + 1) % polygon.size()]}, owner});
    }
  }
  if (const auto& bounds = inspection.map().terrain.parts().bounds) {
    const auto corners =
        Box{bounds->centre(), {1, 0}, bounds->size().x / 2, bounds->size().y / 2}.corners();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      sides.push_back({{corners[i], corners[(i + 1) % corners.size()]}, obstacles + i});
    }
  }
  return sides;
}

using OwnerPair = std::pair<std::size_t, std::size_t>;

struct Links {
  std::map<OwnerPair, Segment> shortest;
  std::optional<OwnedSide> given_up_at;  ///< in a heap of obstacles, each is near all the others
};

Links links_within(const std::vector<OwnedSide>& sides, double reach_m) {
  // About a second's work. A real map needs a few tests for each side.
  long tests_left = 3'000'000;
  std::vector<Aabb> bounds(sides.size());
  std::ranges::transform(sides, bounds.begin(),
                         [](const OwnedSide& side) { return bounds_of(side.segment); });
  const SpatialIndex index(bounds);
  std::map<OwnerPair, Segment> links;
  for (const OwnedSide& side : sides) {
    index.for_each_in(bounds_of(side.segment).grown(reach_m), [&](std::size_t i) {
      if (sides[i].owner <= side.owner) return;
      --tests_left;
      const Segment link = shortest_link(side.segment, sides[i].segment);
      if (distance(link.a, link.b) >= reach_m) return;
      Segment& best = links.try_emplace({side.owner, sides[i].owner}, link).first->second;
      if (distance(link.a, link.b) < distance(best.a, best.b)) best = link;
    });
    if (tests_left < 0) return {.given_up_at = side};
  }
  return {std::move(links)};
}

}  // namespace

void find_narrow_gaps(Inspection& inspection) {
  // Nobody would take anything less for a way through.
  constexpr double crack_m = 0.25;
  constexpr double same_gap_m = 12;
  const std::vector<content::JsonField>& obstacles = inspection.origins.obstacles;
  const Links links = links_within(sides_of_large_things(inspection), inspection.car.width_m);
  if (const auto& side = links.given_up_at) {
    inspection.report("heaped_obstacles",
                      side->owner < obstacles.size() ? obstacles[side->owner] : inspection.root,
                      side->segment.a,
                      "too many obstacles lie on each other to check the gaps between them");
  }
  for (const auto& [owners, link] : links.shortest) {
    const double gap_m = distance(link.a, link.b);
    const Vec2 at = lerp(link.a, link.b, 0.5);
    if (gap_m < crack_m || inspection.full() || inspection.map().terrain.solid_at(at) ||
        inspection.reported_near("narrow_gap", at, same_gap_m)) {
      continue;
    }
    const std::string other =
        owners.second < obstacles.size()
            ? fmt::format("the obstacle on line {}", obstacles[owners.second].line())
            : "the map's bounds";
    inspection.report(
        "narrow_gap", obstacles[owners.first], at,
        fmt::format("the gap to {} is {:.2f} m, narrower than a car ({} m); close it or widen it",
                    other, gap_m, inspection.car.width_m));
  }
}

}  // namespace wreckon::cli::check
