#include "navigation/manoeuvre_planning.hpp"

#include "navigation/blockers.hpp"
#include "wreckon/nav/planner.hpp"

namespace wreckon::ai::navigation {
namespace {

/// One turn's search. Each that fails is followed by the next, which asks more of the follower.
struct SearchLevel {
  nav::Effort effort;
  double margin_m = 0;
  double spare_lock = 1;  ///< widens the turns, to leave some steering with which to correct
  bool any_heading = false;
};
constexpr std::array<SearchLevel, 6> levels{{{{0, 500}, 0.2, 1.1},
                                             {{0, 1500}, 0.12, 1.07},
                                             {{1, 2000}, 0.1, 1.04},
                                             {{2, 2000}, 0.15, 1.02, true},
                                             {{1, 2000}, 0.05, 1, true},
                                             {{3, 2000}, 0.2, 1, true}}};

constexpr std::size_t shallow_levels = 2;

/// After the last, the search goes round the deeper ones again, from wherever the car has got to.
const SearchLevel& level_of(const Manoeuvre& manoeuvre) {
  const std::size_t attempt = manoeuvre.attempts;
  return levels[attempt < shallow_levels ? attempt
                                         : shallow_levels + (attempt - shallow_levels) %
                                                                (levels.size() - shallow_levels)];
}
/// Laying out the ground for a search costs about this many expansions, times its depth squared.
constexpr int layout_cost = 100;

/// A change of direction takes about two turns, in which the car could have gone a long way.
constexpr nav::RouteCosts driving_costs{
    .reverse = 1.5, .direction_change = 22, .bend = 22, .comfort_m = 1.2, .crowding = 1};
/// The car is planned this much smaller all round, so that it can start while touching something.
constexpr double shrink_m = 0.04;
constexpr double planned_margin_m = 0.3;

/// A manoeuvre goes no farther than this, and another follows it.
constexpr double longest_manoeuvre_m = 70;
constexpr double next_stage_within_m = 28;
constexpr double moved_wish_m = 4;
constexpr double reconsider_within_m = 45;
/// A route with this many changes of direction is sought again with less room to spare.
constexpr int laborious_changes = 3;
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
  const auto blockers = standing_near(seen, Standing::stopped_cars, blocker_range_m);
  if (wish.heading) wish = free_pose_near(seen, wish, blockers);
  if (wish.heading) return wish;
  const double length_m = seen.vehicle.chassis->length_m;
  const auto crowds = [&](const Box& body) { return distance(body, wish.position) < length_m / 4; };
  if (seen.setting.terrain.solid_at(wish.position) || std::ranges::any_of(blockers, crowds)) {
    wish.radius_m = std::max(wish.radius_m, 2 * length_m);
  }
  return wish;
}

nav::CarQuery query_for(const Situation& seen, const Manoeuvre& manoeuvre, Standing blocking) {
  const SearchLevel& level = level_of(manoeuvre);
  nav::CarShape car = nav::shape_of(*seen.vehicle.chassis);
  car = {car.length_m - 2 * shrink_m, car.width_m - 2 * shrink_m, car.rear_overhang_m - shrink_m,
         car.turn_radius_m * level.spare_lock / seen.vehicle.steering};
  constexpr double moving_speed = 0.5;
  const double speed = forward_speed(seen.self.motion);
  const Target& goal = manoeuvre.goal;
  nav::CarQuery query{
      .car = car,
      .from = seen.self.motion.pose,
      .to = {goal.position, level.any_heading ? std::nullopt : goal.heading, goal.radius_m},
      .costs = driving_costs,
      .margin_m = shrink_m + level.margin_m,
      .gear = (speed > moving_speed) - (speed < -moving_speed),
      .arrival_gear = goal.stop ? 0 : 1,
      .obstacles = standing_near(seen, blocking, blocker_range_m)};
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

void reconsider(const Situation& seen, Manoeuvre& manoeuvre, const Target& wish) {
  if (!manoeuvre.whole || manoeuvre.route.arcs.empty()) return;
  const bool stage_nearly_done =
      manoeuvre.onward && manoeuvre.route.length_m() < next_stage_within_m;
  const bool wish_has_moved = distance(wish.position, manoeuvre.wish.position) > moved_wish_m &&
                              distance(seen.self.position(), wish.position) < reconsider_within_m;
  if (!stage_nearly_done && !wish_has_moved) return;

  manoeuvre.wish = wish;
  Manoeuvre other = manoeuvre_toward(seen, wish);
  other.expected = manoeuvre.expected;
  // Whatever is done next, the car will first roll on a little.
  other.route = manoeuvre.route.first_run().part(0, seen.self.speed() / 2);
  plan_manoeuvre(seen, other, false);
  if (!other.whole) return;
  const Vec2 along = wish.heading ? direction(*wish.heading) : Vec2{};
  const double head_start_m = dot(other.goal.position - manoeuvre.goal.position, along);
  if (manoeuvre.onward || (!other.onward && price_of(other.route, driving_costs) <
                                                price_of(manoeuvre.route, driving_costs) +
                                                    std::max(0.0, head_start_m))) {
    manoeuvre = std::move(other);
  }
}

bool plan_manoeuvre(const Situation& seen, Manoeuvre& manoeuvre, bool may_push) {
  const int attempt = manoeuvre.attempts;
  const nav::Effort effort = level_of(manoeuvre).effort;
  if (attempt > 0) manoeuvre.goal = goal_at(seen, manoeuvre.goal);
  const nav::CarQuery query = query_for(seen, manoeuvre, Standing::stopped_cars);
  nav::Plan plan = search(seen, query, effort);

  if (attempt == 0 && plan.verdict == nav::Verdict::found &&
      plan.route.direction_changes() >= laborious_changes) {
    Manoeuvre closer = manoeuvre;
    closer.attempts = shallow_levels;
    nav::Plan other =
        search(seen, query_for(seen, closer, Standing::stopped_cars), level_of(closer).effort);
    if (other.verdict == nav::Verdict::found &&
        price_of(other.route, driving_costs) <
            price_of(plan.route, driving_costs) - driving_costs.direction_change) {
      plan = std::move(other);
    }
  }

  manoeuvre.pushing = false;
  if (plan.verdict != nav::Verdict::found && attempt > 1) {
    const nav::CarQuery bolder = query_for(seen, manoeuvre, Standing::wrecks);
    manoeuvre.pushing = bolder.obstacles.size() < query.obstacles.size();
    if (manoeuvre.pushing) plan = search(seen, bolder, {0, effort.budget});
    if (manoeuvre.pushing && !may_push && plan.verdict == nav::Verdict::found) {
      manoeuvre.route = {};
      manoeuvre.pushing = manoeuvre.whole = false;
      return true;
    }
  }

  manoeuvre.whole = plan.verdict == nav::Verdict::found;
  if (!manoeuvre.whole) ++manoeuvre.attempts;
  manoeuvre.route =
      manoeuvre.whole ? plan.route : plan.route.first_run().part(0, longest_lead_in_m);
  return manoeuvre.whole || attempt == 0;
}

}  // namespace wreckon::ai::navigation
