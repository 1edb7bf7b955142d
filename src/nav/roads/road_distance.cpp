#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "wreckon/nav/road_graph.hpp"

// A* over legs. An endless map has endless legs, so the search has a budget.
namespace wreckon::nav {
namespace {

constexpr int most_drives_tried = 1500;
/// Enough for most searches, which then allocate nothing more.
constexpr std::size_t usual_drives = 96;

/// A drive as far as the end of `leg`, or as far as the goal if it has none.
struct RoadDrive {
  double driven_m = 0;
  std::optional<Leg> leg;
};

struct WaitingDrive {
  double estimate_m = 0;
  std::size_t drive = 0;  ///< settles ties the same way with any library

  bool operator<(const WaitingDrive& other) const {
    return estimate_m != other.estimate_m ? estimate_m > other.estimate_m : drive > other.drive;
  }
};

struct LegHash {
  std::size_t operator()(const Leg& leg) const {
    const auto metres = [](double shift) {
      return static_cast<std::size_t>(static_cast<std::int64_t>(shift));
    };
    return leg.directed_road() + (metres(leg.shift.x) << 20U) + (metres(leg.shift.y) << 42U);
  }
};

}  // namespace

RoadDistance RoadGraph::distance_by_road(const RoadPlace& from, const RoadPlace& to,
                                         std::optional<std::uint32_t> closed_road) const {
  const Vec2 goal = at(to).position;
  const std::array goal_places{to, reversed(to)};
  RoadDistance nearest{0, distance(at(from).position, goal)};

  std::vector<RoadDrive> drives;
  std::vector<WaitingDrive> open;
  // The best estimate that each leg has had. A drive that is no better would lead nowhere new.
  boost::unordered_flat_map<Leg, double, LegHash> best_m(usual_drives);
  drives.reserve(usual_drives);
  open.reserve(usual_drives);
  int tried = 0;
  const auto add = [&](double estimate_m, const RoadDrive& drive) {
    open.push_back({estimate_m, drives.size()});
    std::push_heap(open.begin(), open.end());
    drives.push_back(drive);
  };
  const auto enter = [&](const RoadPlace& start, double driven_m) {
    for (const RoadPlace& place : goal_places) {
      if (place.leg != start.leg || place.along_m < start.along_m) continue;
      const double total_m = driven_m + place.along_m - start.along_m;
      ++tried;
      add(total_m, {total_m});
    }
    const double end_m = driven_m + length_m(start.leg) - start.along_m;
    const double left_m = distance(end_of(start.leg), goal);
    if (left_m < nearest.missed_m) nearest = {end_m, left_m};
    ++tried;
    double& known_m = best_m.try_emplace(start.leg, infinity).first->second;
    if (end_m + left_m < known_m) add(known_m = end_m + left_m, {end_m, start.leg});
  };

  enter(from, 0);
  while (!open.empty() && tried < most_drives_tried) {
    std::pop_heap(open.begin(), open.end());
    const RoadDrive drive = drives[open.back().drive];
    open.pop_back();
    if (!drive.leg) return {drive.driven_m, 0};
    constexpr double done = -infinity;
    if (std::exchange(best_m.at(*drive.leg), done) == done) continue;

    bool leads_on = false;
    for_each_exit(*drive.leg, [&](const Leg& exit) {
      leads_on = true;
      if (exit.road != closed_road) enter({exit}, drive.driven_m);
    });
    if (!leads_on) enter({drive.leg->reversed()}, drive.driven_m + turning_round_m);
  }
  return nearest;
}

}  // namespace wreckon::nav
