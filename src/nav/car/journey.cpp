#include "wreckon/nav/planner.hpp"
#include "wreckon/nav/trace.hpp"

namespace wreckon::nav {
namespace car {
namespace {

/// Ends nearer together than this are tried in one search.
constexpr double one_search_m = 120;
/// A longer journey is planned this far ahead at a time, and half of that is kept.
constexpr double leg_m = 80;
constexpr double leg_end_radius_m = 5;
constexpr std::array<int, deepest_search + 1> journey_budgets{2'000, 10'000, 40'000, 200'000};

Plan plan_deeply(const content::Terrain& terrain, const CarQuery& query, Trace* trace) {
  Plan plan;
  int expanded = 0;
  for (int depth = 0; depth <= deepest_search; ++depth) {
    Trace traced;
    plan = plan_route(terrain, query, {depth, journey_budgets[depth]}, trace ? &traced : nullptr);
    expanded += plan.expanded;
    const bool settled = plan.verdict != Verdict::partial && plan.verdict != Verdict::unreachable;
    if (!settled && depth < deepest_search) continue;
    if (trace != nullptr) trace->add(std::move(traced), {});
    break;
  }
  plan.expanded = expanded;
  return plan;
}

/// Plans along `way` a leg at a time.
Plan plan_along(const content::Terrain& terrain, const CarQuery& query, const Way& way,
                Trace* trace) {
  Plan journey{way.verdict, {query.car.axle_at(query.from), {}}};
  CarQuery leg = query;
  const double way_m = length_of(way.corners);
  for (double done_m = 0;; done_m += leg_m / 2) {
    const bool last = way_m - done_m <= leg_m;
    const std::vector<Vec2> stretch = stretch_of(way.corners, done_m, done_m + leg_m);
    leg.area = bounds_of(stretch);
    leg.to = {stretch.back(), {}, leg_end_radius_m};
    leg.arrival_gear = last ? query.arrival_gear : 1;
    if (last && way.verdict == Verdict::found) leg.to = query.to;

    Plan plan = plan_deeply(terrain, leg, trace);
    const bool ends = last || plan.verdict != Verdict::found;
    const Route kept = ends ? plan.route : plan.route.part(0, plan.route.length_m() - leg_m / 2);
    for (const Arc& arc : kept.arcs) journey.route.add(arc);
    journey.expanded += plan.expanded;
    if (plan.verdict != Verdict::found) journey.verdict = plan.verdict;
    if (ends) return journey;
    leg.from = query.car.centre_at(kept.end());
    if (!kept.arcs.empty()) leg.gear = kept.arcs.back().gear();
  }
}

}  // namespace
}  // namespace car

Plan plan_journey(const Fields& fields, const CarQuery& query, Trace* trace) {
  const content::Terrain& terrain = fields.terrain();
  if (const auto verdict = blocked_end(terrain, query)) {
    return {*verdict, {query.car.axle_at(query.from), {}}};
  }
  const bool near = distance(query.from.position, query.to.position) <= car::one_search_m;
  std::optional<Plan> direct;
  if (near) direct = car::plan_deeply(terrain, query, trace);
  if (direct && direct->verdict == Verdict::found) return *direct;

  const Way way = fields.whole_way({.from = query.from.position,
                                    .to = query.to.position,
                                    .radius_m = query.car.width_m / 2,
                                    .reach_m = 2 * query.car.length_m});
  const bool tried = direct && way.verdict == Verdict::found && length_of(way.corners) < car::leg_m;
  if (way.corners.empty() || tried) {
    return direct.value_or(Plan{Verdict::unreachable, {query.car.axle_at(query.from), {}}});
  }
  return car::plan_along(terrain, query, way, trace);
}

}  // namespace wreckon::nav
