#include "wreckon/nav/planner.hpp"

#include "car/hybrid_search.hpp"
#include "car/smoothing.hpp"
#include "wreckon/nav/trace.hpp"

namespace wreckon::nav {

std::optional<Verdict> blocked_end(const content::Terrain& terrain, const CarQuery& query) {
  const auto blocked = [&](const Pose& centre) {
    const Box body = query.car.body_at(query.car.axle_at(centre));
    const auto in_the_way = [&](const Box& obstacle) { return overlaps(obstacle, body); };
    return terrain.blocks(body) || std::ranges::any_of(query.obstacles, in_the_way);
  };
  if (blocked(query.from)) return Verdict::blocked_start;
  const Destination& to = query.to;
  if (to.heading ? blocked({to.position, *to.heading})
                 : to.radius_m < query.car.width_m && terrain.solid_at(to.position)) {
    return Verdict::blocked_goal;
  }
  return std::nullopt;
}

double price_of(const Route& route, const RouteCosts& costs) {
  return car::price(costs, route.arcs, {});
}

Plan plan_route(const content::Terrain& terrain, const CarQuery& query, Effort effort,
                Trace* trace) {
  if (const auto verdict = blocked_end(terrain, query)) {
    return {*verdict, {query.car.axle_at(query.from), {}}};
  }
  const Vec2 origin = query.from.position;
  Route route{query.car.axle_at({{}, wrap_angle(query.from.heading)}), query.lead_in};
  CarQuery local = query;
  local.to.position -= origin;
  if (!route.arcs.empty()) local.gear = route.arcs.back().gear();

  car::SearchArea area(terrain, query, effort.depth);
  area.admit(route.start);
  if (!route.arcs.empty()) area.admit(route.end());
  if (local.to.heading) area.admit(query.car.axle_at({local.to.position, *local.to.heading}));

  Trace traced;
  Plan plan = car::hybrid_search(area, local, route.end(), effort, trace ? &traced : nullptr);
  for (const Arc& arc : plan.route.arcs) route.add(arc);
  const Gear arrival_gear = plan.verdict == Verdict::found ? query.arrival_gear : 0;
  plan.route = car::smoothed(area, query, route, {query.gear, arrival_gear});
  plan.route.start.position += origin;

  if (trace != nullptr) trace->add(std::move(traced), origin);
  return plan;
}

}  // namespace wreckon::nav
