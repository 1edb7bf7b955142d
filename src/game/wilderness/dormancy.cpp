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

/// Where a dormant car goes in a turn.
struct Glide {
  Pose start;
  Vec2 step;
  double turn = 0;

  Pose at(double t) const { return {start.position + step * t, start.heading + turn * t}; }
};

std::vector<Glide> glides_of(const MatchContext& context, const ai::gang::Gang& gang,
                             std::span<sim::Car* const> cars) {
  const double step_m =
      gang.activity == Activity::travel
          ? (speed_along_route(context.atlas.roads(), gang, *cars.front()) + gang.pace) / 2
          : 0;
  const double reach_m = step_m + closing_speed;
  std::vector<Glide> glides(cars.size());
  for (std::size_t rank = 0; rank < cars.size(); ++rank) {
    const Pose start = cars[rank]->motion.pose;
    const Pose slot =
        gang.activity == Activity::visit
            ? start
            : ai::gang::slot_pose(context.atlas, gang, rank, gang.route.along_m + step_m);
    const Vec2 apart = slot.position - start.position;
    glides[rank] = {start, length(apart) > reach_m ? unit(apart) * reach_m : apart,
                    wrap_angle(slot.heading - start.heading)};
  }
  return glides;
}

/// Whether the gang's next glide keeps its cars clear of the terrain and of one another, with room
/// for the leader to stop after it.
bool can_glide(const MatchContext& context, const ai::gang::Gang& gang,
               std::span<sim::Car* const> cars) {
  constexpr int braking_turns = 3;
  const content::Terrain& terrain = context.map().terrain;
  const std::vector<Glide> glides = glides_of(context, gang, cars);
  const auto radius_m = [&](std::size_t rank) {
    const content::Chassis& chassis = context.catalogue().chassis[cars[rank]->chassis];
    return length({chassis.length_m, chassis.width_m}) / 2;
  };
  const auto at_any_time = [&](const auto& touches) {
    for (int slice = 0; slice <= sim::slices_per_turn; ++slice) {
      if (touches([&](std::size_t rank) {
            return sim::body_of(context.catalogue().chassis[cars[rank]->chassis],
                                glides[rank].at(slice * sim::slice_s));
          }))
        return true;
    }
    return false;
  };
  for (std::size_t rank = 0; rank < cars.size(); ++rank) {
    const Glide& own = glides[rank];
    const Box strip{own.start.position + own.step / 2, unit(own.step), length(own.step) / 2, 0};
    if (terrain.blocks(strip.grown(radius_m(rank))) &&
        at_any_time([&](const auto& body) { return terrain.blocks(body(rank)); })) {
      return false;
    }
    for (std::size_t other = 0; other < rank; ++other) {
      const Vec2 apart = glides[other].start.position - own.start.position;
      if (distance(Segment{apart, apart + glides[other].step - own.step}, Vec2{}) <
              radius_m(rank) + radius_m(other) &&
          at_any_time([&](const auto& body) { return overlaps(body(rank), body(other)); })) {
        return false;
      }
    }
  }
  Vec2 from = glides.front().at(1).position;
  for (int turn = 2; gang.activity == Activity::travel && turn <= braking_turns + 1; ++turn) {
    const Vec2 to =
        ai::gang::slot_pose(context.atlas, gang, 0, gang.route.along_m + turn * gang.pace).position;
    if (!terrain.clear_between(std::exchange(from, to), to)) return false;
  }
  return true;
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

bool may_sleep(const MatchContext& context, const Band& band, std::span<sim::Car* const> cars) {
  const ai::gang::Gang& gang = band.gang;
  if (context.setup.full_physics || band.sent || band.part() == Part::traveller) return false;
  if (cars.front()->dormant) return true;
  if (gang.route.legs.empty()) return false;
  if (gang.activity != Activity::travel && gang.activity != Activity::lurk) return false;
  for (std::size_t rank = 0; rank < cars.size(); ++rank) {
    const Pose slot = ai::gang::slot_pose(context.atlas, gang, rank, gang.route.along_m);
    if (distance(slot.position, cars[rank]->position()) > formed_up_m) return false;
  }
  return true;
}

}  // namespace

void move_dormant_gangs(const MatchContext& context, Population& population,
                        sim::Outcome& outcome) {
  const auto simulated = std::ssize(outcome.tracks);
  for (Band& band : population.bands) {
    const ai::gang::Gang& gang = band.gang;
    if (!context.world.find(gang.members.front().car)->dormant) continue;
    const std::vector<sim::Car*> cars = cars_of(context, band);
    const std::vector<Glide> glides = glides_of(context, gang, cars);
    for (std::size_t rank = 0; rank < cars.size(); ++rank) {
      sim::Track track{cars[rank]->id, glides[rank].start};
      for (int i = 0; i < sim::slices_per_turn; ++i)
        track.poses[i] = glides[rank].at((i + 1.0) / sim::slices_per_turn);
      const Pose end{track.poses.back().position, wrap_angle(track.poses.back().heading)};
      cars[rank]->motion = {end, direction(end.heading) * gang.pace};
      constexpr double unmoved_m = 1e-6;
      if (length(glides[rank].step) + std::abs(glides[rank].turn) > unmoved_m) {
        outcome.tracks.push_back(track);
      }
    }
  }
  const auto glided = outcome.tracks.begin() + simulated;
  std::ranges::sort(glided, outcome.tracks.end(), {}, &sim::Track::car);
  std::ranges::inplace_merge(outcome.tracks, glided, {}, &sim::Track::car);
}

void wake(const MatchContext& context, const Band& band) {
  for (sim::Car* car : cars_of(context, band)) {
    if (!std::exchange(car->dormant, false)) continue;
    const Pose pose = free_pose_near(context, *car, car->motion.pose, 0).value_or(car->motion.pose);
    if (pose != car->motion.pose) car->motion = {.pose = pose};
  }
}

void wake_the_obstructed(const MatchContext& context, Population& population) {
  // Awake, two cars need this long to see each other and pass.
  constexpr double passing_s = 4;
  constexpr double near_m = 25;
  const auto is_dormant = [&](const Band& band) {
    return context.world.find(band.gang.members.front().car)->dormant;
  };
  if (std::ranges::none_of(population.bands, is_dormant)) return;
  std::vector<Aabb> places(context.world.cars.size());
  std::ranges::transform(context.world.cars, places.begin(),
                         [](const sim::Car& car) { return around(car.position()); });
  const SpatialIndex index(places);
  const double range_m = near_m + passing_s * fastest_approach_m(context.catalogue()) / 2;
  for (const Band& band : population.bands) {
    if (!is_dormant(band)) continue;
    const std::vector<sim::Car*> cars = cars_of(context, band);
    Aabb area;
    for (const sim::Car* car : cars) area = merge(area, around(car->position()));
    const auto is_in_the_way = [&](std::size_t i) {
      const sim::Car& other = context.world.cars[i];
      if (population.residents[i].band == band.founder && other.active()) return false;
      return std::ranges::any_of(cars, [&](const sim::Car* car) {
        const Vec2 apart = other.position() - car->position();
        const double closing =
            std::max(0.0, dot(car->motion.velocity - other.motion.velocity, unit(apart)));
        return length(apart) < near_m + passing_s * closing;
      });
    };
    if (!index.any_in(area.grown(range_m), is_in_the_way) && can_glide(context, band.gang, cars))
      continue;
    // A car that is clear of the terrain is left exactly as it is.
    for (sim::Car* car : cars) car->dormant = context.map().terrain.solid_at(car->position());
    wake(context, band);
  }
}

void update_dormancy(const MatchContext& context, Population& population, sim::Outcome& outcome) {
  if (context.setup.full_physics) return;
  // Travellers are listed apart from their gangs, since the fallen among them still watch.
  std::vector<Aabb> bounds;
  std::vector<std::optional<TeamId>> teams;
  for (const Band& band : population.bands) {
    Aabb& area = bounds.emplace_back();
    for (const sim::Car* car : cars_of(context, band)) area = merge(area, around(car->position()));
    teams.emplace_back(context.world.find(band.gang.members.front().car)->team);
  }
  for (const sim::Car& traveller : population.travellers_in(context)) {
    bounds.push_back(around(traveller.position()));
    teams.emplace_back();
  }
  const SpatialIndex index(bounds);
  const double waking_m = *context.rules.sight_m + fastest_approach_m(context.catalogue());

  for (std::size_t i = 0; i < population.bands.size(); ++i) {
    const Band& band = population.bands[i];
    const std::vector<sim::Car*> cars = cars_of(context, band);
    const bool dormant = cars.front()->dormant;
    const double earshot_m = waking_m + (dormant ? 0 : sleep_margin_m);
    const auto rouses = [&](std::size_t other) {
      return teams[other] != teams[i] && gap_between(bounds[i], bounds[other]) < earshot_m;
    };
    if (!index.any_in(bounds[i].grown(earshot_m), rouses) && may_sleep(context, band, cars)) {
      for (sim::Car* car : cars) car->dormant = true;
    } else if (dormant) {
      wake(context, band);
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
