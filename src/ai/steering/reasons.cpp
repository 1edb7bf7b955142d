#include "reasons.hpp"

#include <fmt/format.h>

#include "look_ahead/look_ahead.hpp"

namespace wreckon::ai::steering {
namespace {

/// Such as ", on ice", or nothing on tarmac.
std::string ground_at(const Situation& seen, Vec2 position) {
  const content::Surface surface = seen.setting.terrain.surface_at(position);
  const content::Tyres& tyres = *seen.vehicle.tyres;
  if (seen.ground.traction(tyres, position).grip < tyres.on[surface].grip) return ", on oil";
  return surface == content::Surface::tarmac ? "" : fmt::format(", on {}", name_of(surface));
}

/// Whether the map asks for about `speed` on the stretch of road at `position`.
bool is_a_waypoints_speed(const Situation& seen, Vec2 position, double speed) {
  constexpr double least_pace = 0.75;
  constexpr double near_m = 25;
  const auto asks = [&](const content::Waypoint& waypoint) {
    return std::ranges::any_of(waypoint.hints, [&](const content::TyreHint& hint) {
      return hint.speed && (hint.tyres.empty() || hint.tyres == seen.vehicle.tyres->name) &&
             speed >= least_pace * *hint.speed;
    });
  };
  position -= seen.setting.terrain.shift_toward(seen.atlas.map().extent.centre(), position);
  for (const content::Path& path : seen.atlas.map().paths) {
    for (std::size_t i = 0; i < path.waypoints.size(); ++i) {
      const content::Waypoint& here = path.waypoints[i];
      const content::Waypoint& next = path.waypoints[(i + 1) % path.waypoints.size()];
      const Segment stretch{here.position, asks(next) ? next.position : here.position};
      if (asks(here) && distance(stretch, position) < near_m) return true;
    }
  }
  return false;
}

/// A line's speeds fall steadily toward whatever limits them, so the cause lies where they stop.
std::string limit_of_line(const Situation& seen, const ReferenceLine& line, Vec2 from) {
  constexpr double cornering_share = 0.45;
  constexpr double near_top_speed = 0.83;
  // Drivers finish braking up to this long before they must.
  constexpr double early_s = 0.7;
  const std::span<const ReferencePoint> points = line.points();
  std::size_t at = line.locate(from, line.start().point).point;
  while (at + 1 < points.size() && points[at + 1].speed < points[at].speed - 1e-3) ++at;
  const double speed = points[at].speed;
  const auto where = [&](const ReferencePoint& point) {
    const double ahead_m = point.distance_m - line.start().distance_m;
    return ahead_m > seen.self.speed() + 1 ? fmt::format(" {:.0f} m ahead", ahead_m) : "";
  };
  if (speed == 0) return "the place where it will stop" + where(points[at]);

  if (speed >= near_top_speed * seen.vehicle.top_speed) return "its top speed";
  if (line.speed_reason.empty() && is_a_waypoints_speed(seen, points[at].position, speed)) {
    return "the waypoint's speed" + where(points[at]);
  }
  const double until_m = points[at].distance_m + early_s * speed;
  for (std::size_t i = at; i < points.size() && (i <= at + 1 || points[i].distance_m <= until_m);
       ++i) {
    const ReferencePoint& point = points[i];
    const content::Surface surface = seen.setting.terrain.surface_at(point.position);
    const double top_speed = seen.vehicle.top_speed_on(surface);

    if (square(speed) * std::abs(point.curvature) > cornering_share * point.grip) {
      return "the bend" + where(point) + ground_at(seen, point.position);
    }
    if (top_speed < seen.vehicle.top_speed && speed >= near_top_speed * top_speed) {
      return fmt::format("the {}{}", name_of(surface), where(point));
    }
  }
  if (!line.speed_reason.empty()) return std::string(line.speed_reason) + where(points[at]);
  return "the bend" + where(points[at]) + ground_at(seen, points[at].position);
}

std::string limit_of(const Situation& seen, const Intent& intent, const Plan& plan) {
  const Vec2 end = plan.trajectory[slices].position;
  switch (plan.limit) {
    case SpeedLimit::line:
      return limit_of_line(seen, *intent.line, end);
    case SpeedLimit::leader:
      return describe(contact_at(*intent.behind, 0)) + " ahead";
    case SpeedLimit::turning_back:
      return "turning back to its line" + ground_at(seen, end);
    case SpeedLimit::grip:
      return "the grip that steering takes" + ground_at(seen, end);
    case SpeedLimit::intent:
      return intent.speed_cause != nullptr ? describe(contact_at(*intent.speed_cause, 0))
                                           : std::string(intent.speed_reason);
    case SpeedLimit::engine:
      break;
  }
  return {};
}

}  // namespace

std::string reason_for_speed(const Situation& seen, const Intent& intent, const Plan& plan) {
  constexpr double steady = 0.5;
  const double change = plan.end_speed - seen.self.speed();
  const std::string speed = fmt::format("{} {:.0f} m/s",
                                        change < -steady  ? "slows to"
                                        : change > steady ? "speeds up to"
                                                          : "holds",
                                        plan.end_speed);
  const std::string limit = limit_of(seen, intent, plan);
  if (!limit.empty()) return fmt::format("{}, set by {}", speed, limit);
  return plan.limit == SpeedLimit::engine
             ? fmt::format("{}, all that it can{}", speed,
                           ground_at(seen, plan.trajectory[slices].position))
             : speed;
}

}  // namespace wreckon::ai::steering
