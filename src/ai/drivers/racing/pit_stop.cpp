#include "pit_stop.hpp"

#include "route_choice.hpp"
#include "wreckon/ai/pilot.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::ai::racing {
namespace {

/// The share of its time that the car loses by its damage, and by the risk of not finishing.
double cost_of_damage(const Situation& seen) {
  // How much of a lap is spent at the limit of each.
  constexpr double cornering_share = 0.6;
  constexpr double flat_out_share = 0.25;
  constexpr double accelerating_share = 0.3;
  // Armour is worth mending once its weakest side is down to this, and is worth this much at none.
  constexpr double thin_armour = 0.5;
  constexpr double no_armour_cost = 0.15;
  const sim::Vehicle& car = seen.vehicle;
  const content::Chassis& whole = *car.chassis;
  double weakest = seen.self.health.driver;
  for (std::size_t side = 0; side < whole.armour.values.size(); ++side) {
    if (whole.armour.values[side] > 0)
      weakest = std::min(weakest, seen.self.armour.values[side] / whole.armour.values[side]);
  }
  return cornering_share * (1 / std::sqrt(std::min(car.grip / whole.grip, car.steering)) - 1) +
         flat_out_share * (whole.top_speed / car.top_speed - 1) +
         accelerating_share * (std::sqrt(whole.drive / car.drive) - 1) +
         no_armour_cost * std::max(0.0, 1 - weakest / thin_armour);
}

}  // namespace

std::optional<PitStop> best_pit_stop(const Situation& seen, const Competitor& own, double lap_s) {
  constexpr double just_served_m = 60;
  constexpr double at_the_station_m = 15;
  const nav::Course& course = seen.atlas.course();
  const nav::CourseGraph& graph = course.graph();
  const double damage = seen.self.active() ? cost_of_damage(seen) : 0;
  const double speed = graph.length_m / lap_s;
  std::optional<PitStop> best;
  for (std::uint32_t i = 0; i < course.pit_stops().size() && damage > 0; ++i) {
    const std::optional<nav::CoursePlace>& place = course.pit_stops()[i];
    if (!place) continue;
    const content::Station& station = seen.atlas.map().stations[i];
    const double ahead_m =
        graph.wrapped(graph.distance_m(*place) - own.distance_m + at_the_station_m) -
        at_the_station_m;
    const double left_m = own.to_go_m - ahead_m;
    if (ahead_m < -at_the_station_m ||
        (own.plan.served_to_go_m && *own.plan.served_to_go_m - left_m < just_served_m))
      continue;
    const double stop_s = station.turns + 1 + speed / (2 * seen.vehicle.chassis->brake) +
                          speed / (2 * seen.vehicle.chassis->drive);
    const double gain_s =
        station.offers[content::Service::repair] * damage * left_m / speed - stop_s;
    if (gain_s > (best ? best->gain_s : 0)) best = {i, *place, gain_s};
  }
  return best;
}

std::optional<sim::Move> make_pit_stop(const Situation& seen, Competitor& own,
                                       Navigator& navigator) {
  constexpr double pulling_in_m = 12;
  constexpr double pulling_in_speed = 10;
  constexpr double standing_speed = 1;
  if (!own.plan.station) return std::nullopt;
  const content::Station& station = seen.atlas.map().stations[*own.plan.station];
  const Vec2 stop =
      station.stop + seen.setting.terrain.shift_toward(station.stop, seen.self.position());
  const double outside_m = distance(stop, seen.self.position()) - station.radius_m;
  const double ahead_m = metres_to(seen, own, *seen.atlas.course().pit_stops()[*own.plan.station]);
  const bool standing = outside_m <= 0 && seen.self.speed() < standing_speed;
  own.plan.stood_turns = standing ? own.plan.stood_turns + 1 : 0;
  if (own.plan.stood_turns >= station.turns) {
    own.plan = {.chosen_on = own.plan.chosen_on, .served_to_go_m = own.to_go_m};
    return std::nullopt;
  }
  if (!standing && (ahead_m > pulling_in_m || seen.self.speed() > pulling_in_speed))
    return std::nullopt;
  const bool there = standing || outside_m < -std::min(1.0, station.radius_m / 2);
  const sim::Move move =
      there ? halt(seen)
            : navigate(seen, navigator,
                       {stop, {}, std::max(station.radius_m - 1, station.radius_m / 2), true});
  seen.explain("pit stop", [&] { return "for repairs at " + station.name; });
  return move;
}

}  // namespace wreckon::ai::racing
