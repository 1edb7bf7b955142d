#include "stations.hpp"

#include "wreckon/sim/damage.hpp"

namespace wreckon::game {

StationFinder::StationFinder(const content::Map& map, double reach_m) : map_(map) {
  std::vector<Aabb> areas;
  areas.reserve(map.stations.size());
  for (const content::Station& station : map.stations) {
    areas.push_back(around(station.stop, station.radius_m + reach_m));
  }
  index_ = SpatialIndex(areas);
}

StationStop StationFinder::nearest(Vec2 point) const {
  StationStop best;
  map_.terrain.any_repetition(around(point), index_.bounds(), [&](Vec2 shift) {
    index_.for_each_in(around(point - shift), [&](std::size_t i) {
      const content::Station& station = map_.stations[i];
      const Vec2 position = station.stop + map_.terrain.shift_toward(station.stop, point);
      const double outside_m = distance(position, point) - station.radius_m;
      if (outside_m < best.outside_m) best = {&station, position, outside_m};
    });
    return false;
  });
  return best;
}

bool serve_when_due(const MatchContext& context, const StationStop& stop, sim::Car& car,
                    int& stood_turns, sim::Outcome& outcome, double ammo_share) {
  constexpr double standing_speed = 1;
  // Where cars cannot stop, they are served as they come by.
  const bool can_stop = context.rules.min_speed == 0;
  const bool staying = stop.outside_m <= 0 && (!can_stop || car.speed() < standing_speed);
  stood_turns = staying ? stood_turns + 1 : 0;
  if (!staying || stood_turns != (can_stop ? stop.station->turns : 1)) return false;
  sim::repair(context.catalogue(), car, stop.station->offers[content::Service::repair]);
  sim::rearm(context.catalogue(), car, stop.station->offers[content::Service::ammunition],
             ammo_share);
  outcome.events.push_back({.type = sim::EventType::service,
                            .t = 1,
                            .car = car.id,
                            .at = car.position(),
                            .reason = stop.station->name});
  return true;
}

void StationVisits::settle(const MatchContext& context, sim::Outcome& outcome, double ammo_share) {
  stood_turns.resize(context.map().stations.empty() ? 0 : context.world.cars.size());
  if (stood_turns.empty()) return;
  const StationFinder stops(context.map());
  for (sim::Car& car : context.world.cars) {
    if (car.active())
      serve_when_due(context, stops.nearest(car.position()), car, stood_turns[car.id - 1], outcome,
                     ammo_share);
  }
}

bool StationVisits::is_waiting(const MatchContext& context, const sim::Car& car) const {
  if (stood_turns.empty() || stood_turns[car.id - 1] == 0) return false;
  const StationStop stop = StationFinder(context.map()).nearest(car.position());
  return stop.station != nullptr && stood_turns[car.id - 1] <= stop.station->turns;
}

}  // namespace wreckon::game
