#include "navigation/route_planning.hpp"

#include "navigation/blockers.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::navigation {
namespace {

// The room wanted beside the car: enough to drive at speed if that can be had, or else to squeeze
// by.
constexpr double roomy_way_m = 2;
constexpr double narrow_way_m = 0.2;

constexpr double way_horizon_m = 300;
constexpr double refill_way_m = 120;
// Parts of sectors to expand in a turn. The budget grows after each search that runs out.
constexpr int first_way_budget = 128;
constexpr int deepest_way_budget = 2048;
constexpr int way_budget_growth = 4;
/// A way is kept until its target has moved by this share of its distance.
constexpr double target_drift_share = 0.2;

Itinerary itinerary_to(const Situation& seen, const Target& target, int budget) {
  nav::WayQuery query{.from = seen.self.position(),
                      .to = target.position,
                      .reach_m = std::max(target.radius_m, seen.vehicle.chassis->length_m),
                      .budget = budget,
                      .horizon_m = way_horizon_m};
  nav::Way way;
  for (const double room_m : {roomy_way_m, narrow_way_m}) {
    query.radius_m = half_width_m(seen) + room_m;
    way = seen.atlas.fields().way(query);
    const bool ends_in_sight =
        !way.corners.empty() &&
        (!way.whole || seen.setting.terrain.clear_between(way.corners.back(), target.position));
    if (way.verdict == nav::Verdict::partial ||
        (way.verdict == nav::Verdict::found && ends_in_sight)) {
      break;
    }
  }
  // A car with no room round it has to manoeuvre, which it will do toward the target itself.
  if (way.corners.empty()) way.corners = {query.from, query.to};
  if (way.corners.size() > 1) way.corners.erase(way.corners.begin());
  return {target.position, std::move(way.corners), query.radius_m, way.verdict, way.whole, budget};
}

void drop_passed_corners(const Situation& seen, Itinerary& itinerary) {
  const Vec2 here = seen.self.position();
  const double near_m = seen.vehicle.chassis->length_m / 2 + seen.self.speed() / 3;
  const double squeeze_m = (itinerary.radius_m + half_width_m(seen)) / 2;
  std::vector<Vec2>& corners = itinerary.corners;
  while (corners.size() > 1) {
    const bool near = distance(here, corners[0]) < near_m;
    if (!seen.atlas.fields().clear_along({here, corners[1]},
                                         near ? half_width_m(seen) / 2 : squeeze_m)) {
      return;
    }
    corners.erase(corners.begin());
  }
}

bool still_serves(const Situation& seen, const Itinerary& itinerary, const Target& target) {
  const Vec2 here = seen.self.position();
  const double left_m = distance(here, itinerary.corners[0]) + nav::length_of(itinerary.corners);
  const bool partial = itinerary.verdict == nav::Verdict::partial;
  if (partial && itinerary.budget < deepest_way_budget) return false;
  if (!itinerary.whole && left_m < refill_way_m) return false;
  if (partial && left_m > target.radius_m && left_m < refill_way_m / 4) return false;
  return itinerary.verdict != nav::Verdict::blocked_start &&
         distance(itinerary.target, target.position) <=
             target_drift_share * distance(here, target.position) &&
         seen.setting.terrain.clear_between(here, itinerary.corners[0]);
}

}  // namespace

void update_itinerary(const Situation& seen, std::optional<Itinerary>& itinerary,
                      const Target& target) {
  const Vec2 here = seen.self.position();
  const double plain_view_m = half_width_m(seen) + roomy_way_m / 2;
  if (seen.atlas.fields().clear_along({here, target.position}, plain_view_m)) {
    itinerary.reset();
    return;
  }
  int budget = first_way_budget;
  if (itinerary) {
    drop_passed_corners(seen, *itinerary);
    if (still_serves(seen, *itinerary, target)) return;
    const int growth = itinerary->verdict == nav::Verdict::partial ? way_budget_growth : 1;
    budget = std::min(deepest_way_budget, itinerary->budget * growth);
  }
  itinerary = itinerary_to(seen, target, budget);
  drop_passed_corners(seen, *itinerary);
}

std::vector<Vec2> way_ahead(const Situation& seen, const std::optional<Itinerary>& itinerary,
                            const Target& target) {
  if (!itinerary) return {seen.self.position(), target.position};
  std::vector<Vec2> corners{seen.self.position()};
  corners.insert(corners.end(), itinerary->corners.begin(), itinerary->corners.end());
  return corners;
}

std::vector<CoursePoint> course_through(const Situation& seen, std::span<const Vec2> corners,
                                        double room_m, bool stop) {
  constexpr double grip_share = 0.6;
  constexpr double slowest_corner_speed = 4;
  std::vector<CoursePoint> course;
  course.reserve(corners.size());
  for (const Vec2 corner : corners) course.push_back({corner});
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    const double cosine = dot(unit(corners[i] - corners[i - 1]), unit(corners[i + 1] - corners[i]));
    const double half_cosine = std::sqrt(std::clamp((1 + cosine) / 2, 0.0, 0.9999));
    const double radius_m = room_m * half_cosine / (1 - half_cosine);
    const double grip =
        seen.vehicle.grip * seen.ground.traction(*seen.vehicle.tyres, corners[i]).grip;
    course[i].speed = std::max(slowest_corner_speed, std::sqrt(grip_share * grip * radius_m));
  }
  if (stop) course.back().speed = 0;
  return course;
}

}  // namespace wreckon::ai::navigation
