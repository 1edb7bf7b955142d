#include <queue>
#include <set>
#include <tuple>

#include "wreckon/nav/road_graph.hpp"

// A* over legs. An endless map has endless legs, so the search has a budget.
namespace wreckon::nav {
namespace {

constexpr int most_drives_tried = 1500;

/// A drive as far as the end of `leg`, or as far as the goal.
struct RoadDrive {
  double estimate_m = 0;
  int order = 0;  ///< settles ties the same way with any library
  double driven_m = 0;
  Leg leg;
  bool arrived = false;

  bool operator<(const RoadDrive& other) const {
    return std::tie(estimate_m, order) > std::tie(other.estimate_m, other.order);
  }
};

}  // namespace

RoadDistance RoadGraph::distance_by_road(const RoadPlace& from, const RoadPlace& to,
                                         std::optional<std::uint32_t> closed_road) const {
  const Vec2 goal = at(to).position;
  const std::array goal_places{to, reversed(to)};
  RoadDistance nearest{0, distance(at(from).position, goal)};

  std::priority_queue<RoadDrive> open;
  int order = 0;
  const auto enter = [&](const RoadPlace& start, double driven_m) {
    for (const RoadPlace& place : goal_places) {
      if (place.leg != start.leg || place.along_m < start.along_m) continue;
      const double total_m = driven_m + place.along_m - start.along_m;
      open.push({total_m, ++order, total_m, start.leg, true});
    }
    const double end_m = driven_m + length_m(start.leg) - start.along_m;
    const double left_m = distance(end_of(start.leg), goal);
    if (left_m < nearest.missed_m) nearest = {end_m, left_m};
    open.push({end_m + left_m, ++order, end_m, start.leg});
  };

  std::set<std::tuple<std::uint32_t, double, double>> done;
  enter(from, 0);
  while (!open.empty() && order < most_drives_tried) {
    const RoadDrive drive = open.top();
    open.pop();
    if (drive.arrived) return {drive.driven_m, 0};
    if (!done.emplace(drive.leg.way(), drive.leg.shift.x, drive.leg.shift.y).second) continue;

    const std::vector<Leg> exits = exits_after(drive.leg);
    if (exits.empty()) enter({drive.leg.reversed()}, drive.driven_m + turning_round_m);
    for (const Leg& exit : exits) {
      if (exit.road != closed_road) enter({exit}, drive.driven_m);
    }
  }
  return nearest;
}

}  // namespace wreckon::nav
