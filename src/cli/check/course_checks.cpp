#include <fmt/format.h>

#include <numeric>
#include <set>

#include "check/inspection.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::cli::check {
namespace {

bool is_a_race(const Inspection& inspection) { return inspection.map().is_raced(); }

/// The chassis that must fit, and its tyres.
std::pair<content::Index, content::Index> car_of(const Inspection& inspection) {
  const content::Catalogue& catalogue = inspection.atlas->catalogue();
  return {catalogue.chassis_named(inspection.car.name),
          catalogue.tyres_named(inspection.car.stock_tyres)};
}

struct TimedRoute {
  nav::CourseRoute links;
  std::optional<double> seconds;  ///< absent if it is blocked
};

/// The quickest route by road that takes the links of `through`, and none of `avoiding`.
TimedRoute quickest_by_road(const Inspection& inspection, const nav::CourseRoute& through,
                            const nav::CourseRoute& avoiding) {
  const nav::Course& course = inspection.atlas->course();
  const auto [chassis, tyres] = car_of(inspection);
  const std::span<const nav::LinkTime> times = course.times(chassis, tyres);
  const auto cost = [&](nav::LinkId id) {
    return times[id].obstructed || std::ranges::count(avoiding, id) > 0 ? nav::blocked_s
                                                                        : times[id].seconds;
  };
  TimedRoute route{course.best_route(chassis, tyres, through, cost)};
  if (std::ranges::count(route.links, nav::blocked_s, cost) == 0)
    route.seconds = course.seconds(chassis, tyres, route.links);
  return route;
}

}  // namespace

void list_branches(Inspection& inspection) {
  if (!is_a_race(inspection)) return;
  const nav::CourseGraph& graph = inspection.atlas->course().graph();
  std::vector<nav::CourseRoute> branches(graph.branches + 1);
  for (nav::LinkId id = 0; id < graph.links.size(); ++id)
    branches[graph.links[id].branch].push_back(id);
  const TimedRoute quickest = quickest_by_road(inspection, {}, {});
  for (const nav::CourseRoute& links : std::span(branches).subspan(1)) {
    const nav::Link& first = graph.links[links.front()];
    const nav::PathPiece& last = graph.links[links.back()].piece;
    if (first.side != nav::Side::either ||
        inspection.branches.size() == content::JsonReader::most_problems)
      continue;
    Branch& branch = inspection.branches.emplace_back(
        Branch{.from = first.piece.at(0).position, .to = last.at(last.length_m).position});
    for (const nav::LinkId id : links) {
      const std::string& name = graph.links[id].piece.path->name;
      if (branch.paths.empty() || branch.paths.back() != name) branch.paths.push_back(name);
    }
    const auto with_s = quickest_by_road(inspection, links, {}).seconds;
    const bool in_use = std::ranges::find_first_of(quickest.links, links) != quickest.links.end();
    const auto without_s =
        in_use ? quickest_by_road(inspection, {}, links).seconds : quickest.seconds;
    branch.blocked = !with_s;
    if (with_s && without_s) branch.seconds = *with_s - *without_s;
  }
}

void find_no_way_round(Inspection& inspection) {
  if (!is_a_race(inspection)) return;
  const nav::CourseGraph& graph = inspection.atlas->course().graph();
  const nav::Course& course = inspection.atlas->course();
  const auto [chassis, tyres] = car_of(inspection);
  const std::span<const nav::LinkTime> times = course.times(chassis, tyres);
  for (const nav::LinkId id : course.quickest_route(chassis, tyres)) {
    if (!times[id].blocked_at_m) continue;
    const Vec2 at = graph.at({id, *times[id].blocked_at_m}).position;
    return inspection.report(
        "no_route", inspection.waypoint_near(at), at,
        "a car cannot get past, and no other road leads round, so none can finish");
  }
}

void find_odd_checkpoints(Inspection& inspection) {
  constexpr double astray_m = 10;
  if (!is_a_race(inspection)) return;
  const nav::Course& course = inspection.atlas->course();
  const std::vector<content::JsonField> written = inspection.root["checkpoints"].items();
  const std::vector<content::PlacedCheckpoint>& placed = inspection.map().checkpoints;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    const auto report = [&](std::string_view why) {
      inspection.report("odd_checkpoint", written[i], placed[i].position, why);
    };
    if (std::ranges::count(course.unreachable_checkpoints(), i) > 0) {
      report(
          "the checkpoint is left out, since no open road leads through it and on to the finish");
    } else if (const double off_m = course.locate(placed[i].position, 0, {}).off_road_m;
               off_m > astray_m) {
      report(fmt::format(
          "the checkpoint is {:.0f} m from any open road, and is moved to the nearest", off_m));
    }
  }
  std::set<std::tuple<const content::Path*, double, bool>> driven;
  for (const nav::LinkId id : course.graph().main_route()) {
    const nav::PathPiece& piece = course.graph().links[id].piece;
    if (placed.empty() || driven.emplace(piece.path, piece.from_m, piece.reverse).second) continue;
    return inspection.report(
        "odd_checkpoint", inspection.root["checkpoints"], piece.at(0).position,
        "the checkpoints send each lap along this road twice; are they in the order of the race?");
  }
}

void find_unfair_grid(Inspection& inspection) {
  constexpr double longest_gap_m = 50;
  if (!is_a_race(inspection)) return;
  const std::vector<content::Spawn>& spawns = inspection.map().spawns;
  const std::vector<double> distances_m = inspection.atlas->course().grid_distances_m(spawns);
  std::vector<std::size_t> order(spawns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return distances_m[i]; });
  for (std::size_t n = 1; n < order.size(); ++n) {
    const double gap_m = distances_m[order[n - 1]] - distances_m[order[n]];
    if (gap_m <= longest_gap_m) continue;
    inspection.report(
        "unfair_grid", inspection.origins.spawns[order[n]], spawns[order[n]].pose.position,
        fmt::format(
            "the grid is unfair: this car starts {:.0f} m behind the next one, at spawns[{}]",
            gap_m, order[n - 1]));
  }
}

}  // namespace wreckon::cli::check
