#include "station_visits.hpp"

#include "seats.hpp"
#include "stations.hpp"

namespace wreckon::game::wild {
namespace {

using content::Service;

/// The queue reaches this far beyond a station's radius.
constexpr double queue_m = 45;

void sell_cargo(const StationStop& stop, Resident& resident) {
  // Cargo is worth something only where it was not loaded.
  const bool carries = resident.part == Part::trader || resident.part == Part::traveller;
  if (carries && stop.station->offers[Service::trade] > 0 && resident.last_sale != stop.position) {
    resident.cargo_sold += static_cast<int>(std::ceil(stop.station->offers[Service::trade]));
    resident.last_sale = stop.position;
  }
}

/// Cars that have come to overlap stay in the queue until they are apart.
void release_from_queues(const MatchContext& context, std::span<sim::Car* const> leaving) {
  if (leaving.empty()) return;
  std::vector<const sim::Car*> queueing;
  std::vector<Aabb> bounds;
  for (const sim::Car& car : context.world.cars) {
    if (!car.queueing) continue;
    queueing.push_back(&car);
    bounds.push_back(bounds_of(sim::body_of(context.catalogue(), car)));
  }
  const SpatialIndex index(bounds);
  for (sim::Car* car : leaving) {
    constexpr double apart_m = 0.5;
    const Box body = sim::body_of(context.catalogue(), *car).grown(apart_m);
    car->queueing = index.any_in(bounds_of(body), [&](std::size_t i) {
      return queueing[i] != car && overlaps(body, sim::body_of(context.catalogue(), *queueing[i]));
    });
  }
}

}  // namespace

void run_stations(const MatchContext& context, Population& population, sim::Outcome& outcome) {
  const StationFinder stops(context.map(), queue_m);
  std::vector<sim::Car*> leaving;
  for (Band& band : population.bands) {
    ai::gang::Gang& gang = band.gang;
    const bool calling =
        gang.activity == Activity::visit && gang.errand->purpose == Purpose::station;
    const bool at_peace = gang.activity == Activity::travel || gang.activity == Activity::visit;
    for (ai::gang::Member& member : gang.members) {
      sim::Car& car = *context.world.find(member.car);
      // A dormant gang does not leave the road, and is served where it stands.
      const StationStop stop =
          stops.nearest(car.dormant && calling ? gang.errand->position : car.position());
      if (serve_when_due(context, stop, car, member.stood_turns, outcome)) {
        sell_cargo(stop, population.residents[&car - context.world.cars.data()]);
      }
      if (at_peace && stop.outside_m < queue_m && seat_with(context.seats, car.id) == nullptr) {
        car.queueing = true;
      } else if (car.queueing) {
        leaving.push_back(&car);
      }
    }
  }
  for (sim::Car& car : context.world.cars) {
    if (car.queueing && !car.active()) leaving.push_back(&car);
  }
  release_from_queues(context, leaving);
}

}  // namespace wreckon::game::wild
