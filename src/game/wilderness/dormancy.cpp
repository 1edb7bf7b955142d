#include "dormancy.hpp"

#include <utility>

#include "placement.hpp"

namespace wreckon::game::wild {
namespace {

/// A gang sleeps only this much farther off than it wakes, so that it does not flicker.
constexpr double sleep_margin_m = 40;
/// A gang sleeps only with every car this near its slot.
constexpr double formed_up_m = 15;
/// A dormant car closes on its slot this much faster than its gang goes.
constexpr double closing_speed = 6;

sim::Track glide_to(sim::Car& car, const Pose& slot, double reach_m, double pace) {
  const Pose start = car.motion.pose;
  const Vec2 apart = slot.position - start.position;
  const Vec2 step = length(apart) > reach_m ? unit(apart) * reach_m : apart;
  const double turn = wrap_angle(slot.heading - start.heading);
  sim::Track track{car.id, start};
  for (int i = 0; i < sim::slices_per_turn; ++i) {
    const double t = (i + 1.0) / sim::slices_per_turn;
    track.poses[i] = {start.position + step * t, start.heading + turn * t};
  }
  car.motion = {{track.poses.back().position, slot.heading}, direction(slot.heading) * pace};
  return track;
}

/// Two cars can close by this much in one turn.
double fastest_approach_m(const content::Catalogue& catalogue) {
  return 2 *
         std::ranges::max_element(catalogue.chassis, {}, &content::Chassis::top_speed)->top_speed;
}

double gap_between(const Aabb& a, const Aabb& b) {
  return length({std::max({0.0, a.low.x - b.high.x, b.low.x - a.high.x}),
                 std::max({0.0, a.low.y - b.high.y, b.low.y - a.high.y})});
}

bool may_sleep(const Table& table, const Band& band, std::span<sim::Car* const> cars) {
  const ai::gang::Gang& gang = band.gang;
  if (table.setup.full_physics || band.sent || band.part() == Part::traveller) return false;
  if (cars.front()->dormant) return true;
  if (gang.route.legs.empty()) return false;
  if (gang.activity != Activity::travel && gang.activity != Activity::lurk) return false;
  for (std::size_t rank = 0; rank < cars.size(); ++rank) {
    const Pose slot = ai::gang::slot_pose(table.atlas, gang, rank, gang.route.along_m);
    if (distance(slot.position, cars[rank]->position()) > formed_up_m) return false;
  }
  return true;
}

}  // namespace

void glide(const Table& table, Population& population, sim::Outcome& outcome) {
  const auto simulated = std::ssize(outcome.tracks);
  for (Band& band : population.bands) {
    const ai::gang::Gang& gang = band.gang;
    if (!table.world.find(gang.members.front().car)->dormant) continue;
    const std::vector<sim::Car*> cars = cars_of(table, band);
    const bool travelling = gang.activity == Activity::travel;
    const double step_m =
        travelling ? (speed_along_route(table.atlas.roads(), gang, *cars.front()) + gang.pace) / 2
                   : 0;
    for (std::size_t rank = 0; rank < cars.size(); ++rank) {
      sim::Car& car = *cars[rank];
      const Pose slot =
          gang.activity == Activity::visit
              ? car.motion.pose
              : ai::gang::slot_pose(table.atlas, gang, rank, gang.route.along_m + step_m);
      const sim::Track track = glide_to(car, slot, step_m + closing_speed, gang.pace);
      constexpr double unmoved_m = 1e-6;
      if (distance(track.start.position, car.position()) > unmoved_m ||
          track.start.heading != slot.heading) {
        outcome.tracks.push_back(track);
      }
    }
  }
  const auto glided = outcome.tracks.begin() + simulated;
  std::ranges::sort(glided, outcome.tracks.end(), {}, &sim::Track::car);
  std::ranges::inplace_merge(outcome.tracks, glided, {}, &sim::Track::car);
}

void wake(const Table& table, const Band& band) {
  for (sim::Car* car : cars_of(table, band)) {
    if (!std::exchange(car->dormant, false)) continue;
    const Pose pose = free_pose_near(table, *car, car->motion.pose).value_or(car->motion.pose);
    if (pose != car->motion.pose) car->motion = {.pose = pose};
  }
}

void wake_and_rest(const Table& table, Population& population, sim::Outcome& outcome) {
  if (table.setup.full_physics) return;
  // Travellers are listed apart from their gangs, since the fallen among them still watch.
  std::vector<Aabb> bounds;
  std::vector<std::optional<TeamId>> teams;
  for (const Band& band : population.bands) {
    Aabb& area = bounds.emplace_back();
    for (const sim::Car* car : cars_of(table, band)) area = merge(area, around(car->position()));
    teams.emplace_back(table.world.find(band.gang.members.front().car)->team);
  }
  for (const sim::Car& traveller : population.travellers_in(table)) {
    bounds.push_back(around(traveller.position()));
    teams.emplace_back();
  }
  const SpatialIndex index(bounds);
  const double waking_m = *table.rules.sight_m + fastest_approach_m(table.catalogue());

  for (std::size_t i = 0; i < population.bands.size(); ++i) {
    const Band& band = population.bands[i];
    const std::vector<sim::Car*> cars = cars_of(table, band);
    const bool dormant = cars.front()->dormant;
    const double earshot_m = waking_m + (dormant ? 0 : sleep_margin_m);
    const auto rouses = [&](std::size_t other) {
      return teams[other] != teams[i] && gap_between(bounds[i], bounds[other]) < earshot_m;
    };
    if (!index.any_in(bounds[i].grown(earshot_m), rouses) && may_sleep(table, band, cars)) {
      for (sim::Car* car : cars) car->dormant = true;
    } else if (dormant) {
      wake(table, band);
      // The track of a car that had to move aside now ends where it stands.
      for (const sim::Car* car : cars) {
        const auto track = std::ranges::lower_bound(outcome.tracks, car->id, {}, &sim::Track::car);
        if (track != outcome.tracks.end() && track->car == car->id) {
          track->poses.back().position = car->position();
        }
      }
    }
  }
}

}  // namespace wreckon::game::wild
