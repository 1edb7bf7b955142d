#include "stations.hpp"

namespace wreckon::game::wild {
namespace {

using content::Service;

constexpr double standing_speed = 1;
/// The queue reaches this far beyond a station's radius.
constexpr double queue_m = 45;

struct Stop {
  const content::Station* station = nullptr;
  Vec2 position;
  double outside_m = infinity;  ///< 0 or less within its radius
};

/// The stations of one tile, found from any repetition.
class Stops {
 public:
  explicit Stops(const content::Map& map) : map_(map) {
    std::vector<Aabb> queues;
    queues.reserve(map.stations.size());
    for (const content::Station& station : map.stations) {
      queues.push_back(around(station.stop, station.radius_m + queue_m));
    }
    index_ = SpatialIndex(queues);
  }

  /// Has no station if `point` is nowhere near one.
  Stop nearest(Vec2 point) const {
    Stop best;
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

 private:
  const content::Map& map_;
  SpatialIndex index_;
};

void serve(const Table& table, const Stop& stop, sim::Car& car, Resident& resident) {
  const auto top_up = [](double& level, double full, double share) {
    level = std::min(full, level + share * full);
  };
  const double repair = stop.station->offers[Service::repair];
  const auto& whole = table.catalogue().chassis[car.chassis].armour.values;
  for (std::size_t side = 0; side < whole.size(); ++side) {
    top_up(car.armour.values[side], whole[side], repair);
  }
  for (double* part : {&car.health.engine, &car.health.tyres, &car.health.driver}) {
    top_up(*part, 1, repair);
  }
  for (sim::MountedWeapon& mounted : car.weapons) {
    top_up(mounted.health, 1, repair);
    const int full = table.catalogue().weapons[mounted.weapon].ammo;
    const double rounds = std::ceil(stop.station->offers[Service::ammunition] * full);
    mounted.ammo = std::min(full, mounted.ammo + static_cast<int>(rounds));
  }
  // Cargo is worth something only where it was not loaded.
  const bool carries = resident.part == Part::trader || resident.part == Part::traveller;
  if (carries && stop.station->offers[Service::trade] > 0 && resident.last_sale != stop.position) {
    resident.cargo_sold += static_cast<int>(std::ceil(stop.station->offers[Service::trade]));
    resident.last_sale = stop.position;
  }
}

/// Cars that have come to overlap stay in the queue until they are apart.
void release_from_queues(const Table& table, std::span<sim::Car* const> leaving) {
  if (leaving.empty()) return;
  std::vector<const sim::Car*> queueing;
  std::vector<Aabb> bounds;
  for (const sim::Car& car : table.world.cars) {
    if (!car.queueing) continue;
    queueing.push_back(&car);
    bounds.push_back(bounds_of(sim::body_of(table.catalogue(), car)));
  }
  const SpatialIndex index(bounds);
  for (sim::Car* car : leaving) {
    constexpr double apart_m = 0.5;
    const Box body = sim::body_of(table.catalogue(), *car).grown(apart_m);
    car->queueing = index.any_in(bounds_of(body), [&](std::size_t i) {
      return queueing[i] != car && overlaps(body, sim::body_of(table.catalogue(), *queueing[i]));
    });
  }
}

}  // namespace

void run_stations(const Table& table, Population& population, sim::Outcome& outcome) {
  const Stops stops(table.map());
  const auto seated = static_cast<CarId>(table.setup.players * table.setup.cars_per_player);
  std::vector<sim::Car*> leaving;
  for (Band& band : population.bands) {
    ai::gang::Gang& gang = band.gang;
    const bool calling =
        gang.activity == Activity::visit && gang.errand->purpose == Purpose::station;
    const bool at_peace = gang.activity == Activity::travel || gang.activity == Activity::visit;
    for (ai::gang::Member& member : gang.members) {
      sim::Car& car = *table.world.find(member.car);
      // A dormant gang does not leave the road, and is served where it stands.
      const Stop stop =
          stops.nearest(car.dormant && calling ? gang.errand->position : car.position());
      const bool standing = stop.outside_m <= 0 && car.speed() < standing_speed;
      member.stood_turns = standing ? member.stood_turns + 1 : 0;
      if (standing && member.stood_turns == stop.station->turns) {
        serve(table, stop, car, population.residents[&car - table.world.cars.data()]);
        outcome.events.push_back({.type = sim::EventType::service,
                                  .t = 1,
                                  .car = car.id,
                                  .at = car.position(),
                                  .reason = stop.station->name});
      }
      if (at_peace && car.id > seated && stop.outside_m < queue_m) {
        car.queueing = true;
      } else if (car.queueing) {
        leaving.push_back(&car);
      }
    }
  }
  for (sim::Car& car : table.world.cars) {
    if (car.queueing && !car.active()) leaving.push_back(&car);
  }
  release_from_queues(table, leaving);
}

}  // namespace wreckon::game::wild
