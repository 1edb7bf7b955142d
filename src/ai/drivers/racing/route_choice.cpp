#include "route_choice.hpp"

#include "pit_stop.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::ai::racing {
namespace {

// How far drivers of no skill and of full skill misjudge a branch, as shares of a lap's time.
constexpr double rookie_whim = 0.06;
constexpr double ace_whim = 0.006;
constexpr double longest_judged_lap_s = 90;
/// About how long a blocked road takes the marshals to clear.
constexpr double towing_s = 25;
/// A driver keeps to the branches that it will reach in this long, beyond its braking distance.
constexpr double committed_s = 1.5;
constexpr double shaping_m = 120;
constexpr int turns_between_choices = 3;

/// Calls `visit(link, metres to its start, course distance to its start)` for each link of one lap
/// from `from`, until it returns true.
template <class Visit>
void walk_route(const nav::CourseGraph& graph, const nav::CourseRoute& route,
                const nav::CoursePlace& from, Visit&& visit) {
  const std::size_t first = std::ranges::find(route, from.link) - route.begin();
  const nav::Link& own = graph.links[from.link];
  double driven_m = -from.along_m;
  double gained_m = own.start_m - own.distance_at(from.along_m);
  // Round a loop, the first link comes again, for the part of it that is behind the car.
  for (std::size_t i = first; i < route.size() + (graph.loop ? first + 1 : 0); ++i) {
    const nav::LinkId id = route[i % route.size()];
    if (visit(id, driven_m, gained_m)) return;
    driven_m += graph.links[id].piece.length_m;
    gained_m += graph.links[id].span_m;
  }
}

bool is_open(const Situation& seen, const nav::CourseRoute& route) {
  const std::span<const nav::LinkTime> times =
      seen.atlas.course().times(seen.self.chassis, seen.self.tyres);
  return std::ranges::none_of(route,
                              [&](nav::LinkId id) { return times[id].blocked_at_m.has_value(); });
}

std::optional<double> blockage_on(const Situation& seen, const nav::CourseRoute& route,
                                  const nav::CoursePlace& from, double to_go_m) {
  const nav::CourseGraph& graph = seen.atlas.course().graph();
  const std::span<const nav::LinkTime> times =
      seen.atlas.course().times(seen.self.chassis, seen.self.tyres);
  std::optional<double> found_m;
  if (is_open(seen, route)) return found_m;
  walk_route(graph, route, from, [&](nav::LinkId id, double driven_m, double gained_m) {
    const std::optional<double> at_m = times[id].blocked_at_m;
    // A loop's route comes back to where the car is. If only that takes it through a blockage, the
    // car will have another route by then.
    if (graph.loop && id != from.link &&
        is_open(seen,
                seen.atlas.course().quickest_route(seen.self.chassis, seen.self.tyres, {&id, 1})))
      return true;
    // A car's nose may be a little way into a blockage.
    if (!at_m || driven_m + *at_m < -seen.vehicle.chassis->length_m / 2) return false;
    const nav::Link& link = graph.links[id];
    if (gained_m + link.distance_at(*at_m) - link.start_m < to_go_m) found_m = driven_m + *at_m;
    return true;
  });
  return found_m;
}

/// The car's own link, those that it is too near to turn away from, and those just behind it, which
/// still shape the line that it is on.
nav::CourseRoute committed_links(const Situation& seen, const Competitor& own,
                                 std::span<const double> costs_s) {
  const nav::CourseGraph& graph = seen.atlas.course().graph();
  const double speed = seen.self.speed();
  const double too_late_m = committed_s * speed + square(speed) / (2 * seen.vehicle.grip);
  nav::CourseRoute links;
  walk_route(
      graph, own.route, own.on_course, [&](nav::LinkId id, double driven_m, double /*gained_m*/) {
        const bool free = !links.empty() && (!own.plan.chosen_on || driven_m > too_late_m ||
                                             id == links.front() || costs_s[id] >= nav::blocked_s);
        if (!free) links.push_back(id);
        return free;
      });
  if (!own.plan.chosen_on || !is_open(seen, own.route)) return links;
  auto i = std::ranges::find(own.route, own.on_course.link) - own.route.begin();
  for (double behind_m = own.on_course.along_m; behind_m < shaping_m && (graph.loop || i > 0);) {
    i = (i > 0 ? i : std::ssize(own.route)) - 1;
    // On a short lap, what is just behind may also be the next fork.
    if (own.route[i] == links.back() ||
        (graph.loop &&
         graph.wrapped(graph.links[own.route[i]].start_m - own.distance_m) < graph.length_m / 4))
      break;
    links.insert(links.begin(), own.route[i]);
    behind_m += graph.links[own.route[i]].piece.length_m;
  }
  return links;
}

/// What each link costs, as this driver sees it on this lap.
std::vector<double> judge_links(const Situation& seen, std::span<const Competitor> field,
                                double lap_s) {
  const nav::Course& course = seen.atlas.course();
  const nav::CourseGraph& graph = course.graph();
  const Competitor& own = field[seen.self.id - 1];
  const std::span<const nav::LinkTime> times = course.times(seen.self.chassis, seen.self.tyres);
  const double whim_s =
      std::lerp(rookie_whim, ace_whim, seen.driver.skill) * std::min(lap_s, longest_judged_lap_s);
  const std::uint64_t habit = seen.habit("branch").next();
  // Nobody drives down a pit lane for fun.
  std::vector<bool> has_a_station(graph.branches + 1);
  for (const auto& stop : course.pit_stops()) {
    if (stop) has_a_station[graph.links[stop->link].branch] = true;
  }
  std::vector<double> costs_s(times.size());
  for (nav::LinkId id = 0; id < costs_s.size(); ++id) {
    const nav::Link& link = graph.links[id];
    costs_s[id] = nav::cost_s(times[id]);
    if (link.branch == 0 || graph.links[id - 1].branch == link.branch || has_a_station[link.branch])
      continue;
    const double to_go_there_m = own.to_go_m - graph.wrapped(link.start_m - own.distance_m);
    const auto laps_left =
        static_cast<int>(std::floor((to_go_there_m + link.start_m) / graph.length_m + 0.5));
    costs_s[id] += whim_s * Dice(habit, laps_left, link.branch, "lap").uniform(-1, 1);
  }
  for (const Competitor& other : field) {
    if (&other == &own) continue;
    for (const nav::LinkId id : other.blocks) costs_s[id] += towing_s;
  }
  return costs_s;
}

}  // namespace

void choose_route(const Situation& seen, std::span<Competitor> field) {
  const nav::Course& course = seen.atlas.course();
  Competitor& own = field[seen.self.id - 1];
  const bool due = own.plan.chosen_on != own.on_course.link ||
                   seen.turn >= own.plan.chosen_turn + turns_between_choices;
  if (!due || (course.graph().branches == 0 && course.pit_stops().empty())) return;

  const double lap_s = course.seconds(seen.self.chassis, seen.self.tyres, own.route);
  std::vector<double> costs_s = judge_links(seen, field, lap_s);
  const std::optional<PitStop> stop = best_pit_stop(seen, own, lap_s);
  if (stop) costs_s[stop->place.link] -= stop->gain_s;
  own.route =
      course.best_route(seen.self.chassis, seen.self.tyres, committed_links(seen, own, costs_s),
                        [&](nav::LinkId id) { return costs_s[id]; });
  own.plan.chosen_turn = seen.turn;
  own.plan.chosen_on = own.on_course.link;
  const bool passes_it = stop && std::ranges::count(own.route, stop->place.link) > 0;
  own.plan.station = passes_it ? std::optional(stop->station) : std::nullopt;
}

double metres_to(const Situation& seen, const Competitor& own, const nav::CoursePlace& place) {
  constexpr double overshoot_m = 10;
  double found_m = infinity;
  walk_route(seen.atlas.course().graph(), own.route, own.on_course,
             [&](nav::LinkId id, double driven_m, double /*gained_m*/) {
               if (id == place.link && driven_m + place.along_m > -overshoot_m)
                 found_m = driven_m + place.along_m;
               return !std::isinf(found_m);
             });
  return found_m;
}

std::optional<double> metres_to_a_blockage(const Situation& seen, const Competitor& own) {
  // A car that has finished drives on, and has to stop in time too.
  return blockage_on(seen, own.route, own.on_course, seen.self.active() ? own.to_go_m : infinity);
}

std::optional<nav::CoursePlace> way_round_behind(const Situation& seen, const Competitor& own) {
  constexpr std::size_t most_nodes = 32;
  constexpr double clear_of_the_fork_m = 40;
  const nav::CourseGraph& graph = seen.atlas.course().graph();
  const std::span<const nav::LinkTime> times =
      seen.atlas.course().times(seen.self.chassis, seen.self.tyres);
  std::vector<std::uint32_t> nodes{graph.links[own.on_course.link].from};
  for (std::size_t i = 0; i < std::min(nodes.size(), most_nodes); ++i) {
    const nav::CourseNode& node = graph.nodes[nodes[i]];
    const double to_go_m = own.to_go_m + graph.wrapped(own.distance_m - node.distance_m);
    for (const nav::LinkId exit : node.exits) {
      if (!blockage_on(
              seen,
              seen.atlas.course().quickest_route(seen.self.chassis, seen.self.tyres, {&exit, 1}),
              {exit, 0}, to_go_m))
        return nav::CoursePlace{exit,
                                std::min(clear_of_the_fork_m, graph.links[exit].piece.length_m)};
    }
    for (const nav::LinkId entry : node.entries) {
      const std::uint32_t before = graph.links[entry].from;
      if (!times[entry].blocked_at_m && std::ranges::count(nodes, before) == 0)
        nodes.push_back(before);
    }
  }
  return std::nullopt;
}

}  // namespace wreckon::ai::racing
