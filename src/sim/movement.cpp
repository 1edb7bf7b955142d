#include "wreckon/sim/movement.hpp"

#include <tuple>

#include "physics/contact_groups.hpp"
#include "physics/squadron.hpp"

namespace wreckon::sim {
namespace {

using physics::Mover;
using physics::Squadron;

constexpr Move locked_wheels{.steer = 0, .throttle = -1};

std::vector<Mover> movers_of(const Setting& setting, const World& world,
                             std::span<const Move> moves) {
  std::vector<const Object*> slicks;
  std::vector<Aabb> spots;
  for (const Object& object : world.objects) {
    if (!object.effects.changes_traction()) continue;
    slicks.push_back(&object);
    spots.push_back(around(object.position, object.radius_m));
  }
  const SpatialIndex slick_index(spots);

  std::vector<Mover> movers;
  movers.reserve(world.cars.size());
  for (std::size_t i = 0; i < world.cars.size(); ++i) {
    const Car& car = world.cars[i];
    if (car.dormant) continue;
    Mover& mover =
        movers.emplace_back(Mover{&car, vehicle_of(setting, car), Ground(setting.terrain)});
    slick_index.for_each_in(around(car.position(), turn_reach_m),
                            [&](std::size_t near) { mover.ground.add(*slicks[near]); });
    mover.path.back() = physics::body_at(car.motion);
    // Box2D would abort the whole process on a number that is not one.
    const bool obeys = car.drivable() && std::isfinite(moves[i].steer + moves[i].throttle);
    mover.handling =
        physics::handling_of(mover.vehicle, mover.path.back(), obeys ? moves[i] : locked_wheels);
  }
  return movers;
}

/// Gives each mover its path through the next slice, as if nothing were in the way.
void fly_freely(std::span<Mover> movers) {
  for (Mover& mover : movers) {
    mover.path.front() = mover.path.back();
    mover.footing = physics::footing_at(mover.ground, mover.vehicle, mover.box_at(0).centre);
  }
  for (std::size_t first = 0; first < movers.size(); first += Squadron::size) {
    const auto some = movers.subspan(first, std::min(Squadron::size, movers.size() - first));
    Squadron squadron;
    for (const Mover& mover : some) squadron.add(mover.path.front(), mover.handling, mover.footing);
    squadron.fly_slice();
    for (std::size_t i = 0; i < some.size(); ++i) {
      for (std::size_t step = 0; step < steps_per_slice; ++step) {
        if (some[i].steady_slices > 0) {
          some[i].keep_pace(step);
        } else {
          some[i].path[step + 1] = squadron.body(i, step);
        }
      }
    }
  }
}

void keep_hardest_of_each_pair(std::vector<Impact>& impacts) {
  const auto pair_of = [](const Impact& impact) {
    const CarId other = impact.other.value_or(impact.car);
    return std::pair(std::min(impact.car, other), std::max(impact.car, other));
  };
  std::ranges::stable_sort(impacts, {}, [&](const Impact& impact) {
    return std::pair(pair_of(impact), -impact.closing_speed);
  });
  impacts.erase(std::ranges::unique(impacts, {}, pair_of).begin(), impacts.end());
  std::ranges::stable_sort(impacts, {}, &Impact::t);
}

bool went_nowhere(const Track& track) {
  return std::ranges::all_of(track.poses, [&](const Pose& pose) { return pose == track.start; });
}

}  // namespace

Movement move_cars(const Setting& setting, World& world, std::span<const Move> moves) {
  std::vector<Mover> movers = movers_of(setting, world, moves);
  physics::ContactGroups contacts(setting.terrain, movers);
  Movement movement;
  movement.tracks.reserve(movers.size());
  for (const Mover& mover : movers)
    movement.tracks.push_back({mover.car->id, mover.car->motion.pose});

  for (int slice = 0; slice < slices_per_turn; ++slice) {
    fly_freely(movers);
    contacts.resolve_slice(slice * slice_s, movement.impacts);
    for (std::size_t i = 0; i < movers.size(); ++i) {
      Track& track = movement.tracks[i];
      const Sample sample = physics::sample_of(movers[i].path.back(), track.start);
      track.poses[slice] = {sample.position, sample.heading};
    }
  }

  for (const Mover& mover : movers) {
    Motion& motion = world.cars[mover.car - world.cars.data()].motion;
    motion = physics::motion_of(mover.path.back(), motion.pose);
  }
  std::erase_if(movement.tracks, went_nowhere);
  keep_hardest_of_each_pair(movement.impacts);
  return movement;
}

}  // namespace wreckon::sim
