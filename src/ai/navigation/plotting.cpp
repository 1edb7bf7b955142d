#include "navigation/plotting.hpp"

#include "navigation/blockers.hpp"
#include "wreckon/nav/planner.hpp"

namespace wreckon::ai::navigation {
namespace {

/// Poses to expand in the first turn of a search, the second, and each one after.
constexpr std::array turn_budgets{300, 1500, 3000};
/// Laying out the ground for a search costs about this many expansions, times its depth squared.
constexpr int layout_cost = 100;

/// A change of direction takes about two turns, in which the car could have gone a long way.
constexpr nav::Tariff driving_tariff{
    .reverse = 1.5, .direction_change = 7, .comfort_m = 1.2, .crowding = 1.5};
/// The car is planned this much smaller all round, so that it can start while touching something.
constexpr double shrink_m = 0.12;
constexpr double planned_margin_m = 0.3;
/// Leaves the follower some steering with which to correct.
constexpr double spare_lock = 1.1;

/// A manoeuvre goes no farther than this, and another follows it.
constexpr double longest_manoeuvre_m = 70;
constexpr double blocker_range_m = 150;
/// So much of a partial route is driven while the rest is sought.
constexpr double longest_lead_in_m = 8;

Box body_at(const Situation& seen, Vec2 position, double heading) {
  return sim::body_of(*seen.vehicle.chassis, Pose{position, heading});
}

/// The nearest pose to the wish with room to drive into it and on, or failing that to stand in it.
Target free_pose_near(const Situation& seen, Target wish, std::span<const Box> blockers) {
  const Vec2 facing = direction(*wish.heading);
  const double length_m = seen.vehicle.chassis->length_m;
  const content::Terrain& terrain = seen.setting.terrain;
  for (const double run_m : {length_m, 0.0}) {
    for (const double ahead : {0, 1, 2, 3, -1, 4, 6}) {
      for (const double aside : {0.0, 0.25, -0.25, 0.5, -0.5, 1.0, -1.0}) {
        const Vec2 position = wish.position + rotate(Vec2{ahead, aside} * length_m, facing);
        Box room = body_at(seen, position, *wish.heading).grown(planned_margin_m);
        room.half_length += wish.stop ? 0 : run_m;
        const auto taken = [&](const Box& blocker) { return overlaps(room, blocker); };
        if (terrain.blocks(room) || std::ranges::any_of(blockers, taken)) continue;
        if (!terrain.clear_between(wish.position, position)) continue;
        wish.position = position;
        return wish;
      }
    }
  }
  wish.heading.reset();
  return wish;
}

Target goal_at(const Situation& seen, Target wish) {
  const auto blockers = blockers_near(seen, Blocking::wrecks_and_stopped_cars, blocker_range_m);
  if (wish.heading) wish = free_pose_near(seen, wish, blockers);
  if (wish.heading) return wish;
  const double length_m = seen.vehicle.chassis->length_m;
  const auto crowds = [&](const Box& body) { return distance(body, wish.position) < length_m / 4; };
  if (seen.setting.terrain.solid_at(wish.position) || std::ranges::any_of(blockers, crowds)) {
    wish.radius_m = std::max(wish.radius_m, 2 * length_m);
  }
  return wish;
}

nav::CarQuery query_for(const Situation& seen, const Manoeuvre& manoeuvre, Blocking blocking) {
  nav::CarShape car = nav::shape_of(*seen.vehicle.chassis);
  car = {car.length_m - 2 * shrink_m, car.width_m - 2 * shrink_m, car.rear_overhang_m - shrink_m,
         car.turn_radius_m * spare_lock / seen.vehicle.steering};
  constexpr double moving_speed = 0.5;
  const double speed = forward_speed(seen.self.motion);
  const Target& goal = manoeuvre.goal;
  nav::CarQuery query{.car = car,
                      .from = seen.self.motion.pose,
                      .to = {goal.position, goal.heading, goal.radius_m},
                      .tariff = driving_tariff,
                      .margin_m = shrink_m + planned_margin_m,
                      .gear = (speed > moving_speed) - (speed < -moving_speed),
                      .arrival_gear = goal.stop ? 0 : 1,
                      .obstacles = blockers_near(seen, blocking, blocker_range_m)};
  if (!manoeuvre.route.arcs.empty()) {
    query.from = car.centre_at(manoeuvre.route.start);
    query.lead_in = manoeuvre.route.arcs;
  }
  const Box start = car.body_at(car.axle_at(query.from));
  std::erase_if(query.obstacles, [&](const Box& body) { return overlaps(body, start); });
  return query;
}

/// Goes deeper for as long as searches fail outright and the budget lasts.
nav::Plan search(const Situation& seen, const nav::CarQuery& query, nav::Effort effort) {
  for (;; ++effort.depth) {
    nav::Plan plan = nav::plan_route(seen.setting.terrain, query, effort);
    effort.budget -= plan.expanded + layout_cost * (effort.depth + 1) * (effort.depth + 1);
    if (plan.verdict != nav::Verdict::unreachable || effort.depth == nav::deepest_search ||
        effort.budget <= 0) {
      return plan;
    }
  }
}

}  // namespace

Manoeuvre manoeuvre_toward(const Situation& seen, const Target& wish) {
  const nav::Way way = seen.atlas.fields().way({.from = seen.self.position(),
                                                .to = wish.position,
                                                .radius_m = half_width_m(seen) + planned_margin_m,
                                                .reach_m = 2 * seen.vehicle.chassis->length_m,
                                                .horizon_m = 2 * longest_manoeuvre_m});
  const bool leads_there = way.verdict == nav::Verdict::found;
  const bool far = distance(seen.self.position(), wish.position) > longest_manoeuvre_m;
  if (nav::length_of(way.corners) > longest_manoeuvre_m && (leads_there || far)) {
    const auto leg = nav::stretch_of(way.corners, 0, longest_manoeuvre_m * 0.7);
    const Target stage{leg.back(), heading_of(leg.back() - leg[leg.size() - 2])};
    return {.wish = wish, .goal = goal_at(seen, stage), .onward = true};
  }
  if (!far) return {.wish = wish, .goal = goal_at(seen, wish)};
  const Vec2 here = seen.self.position();
  const Target stage{here + unit(wish.position - here) * longest_manoeuvre_m};
  return {.wish = wish, .goal = goal_at(seen, stage), .onward = true};
}

bool plot(const Situation& seen, Manoeuvre& manoeuvre) {
  const int attempt = manoeuvre.attempts;
  const nav::Effort effort{std::clamp(attempt - 1, 0, nav::deepest_search),
                           turn_budgets[std::min<std::size_t>(attempt, turn_budgets.size() - 1)]};
  if (attempt > 0) manoeuvre.goal = goal_at(seen, manoeuvre.goal);
  const nav::CarQuery query = query_for(seen, manoeuvre, Blocking::wrecks_and_stopped_cars);
  nav::Plan plan = search(seen, query, effort);

  manoeuvre.pushing = false;
  if (plan.verdict != nav::Verdict::found && attempt > 1) {
    const nav::CarQuery bolder = query_for(seen, manoeuvre, Blocking::wrecks);
    manoeuvre.pushing = bolder.obstacles.size() < query.obstacles.size();
    if (manoeuvre.pushing) plan = search(seen, bolder, {0, effort.budget});
  }

  manoeuvre.whole = plan.verdict == nav::Verdict::found;
  manoeuvre.attempts = manoeuvre.whole ? 0 : attempt + 1;
  manoeuvre.route =
      manoeuvre.whole ? plan.route : plan.route.first_run().part(0, longest_lead_in_m);
  return manoeuvre.whole || attempt == 0;
}

}  // namespace wreckon::ai::navigation
