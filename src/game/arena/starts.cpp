#include "starts.hpp"

#include <numeric>

#include "placement.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::game {
namespace starts {

constexpr double least_spacing_m = 9;
constexpr double roomy_spacing_m = 60;

/// Poses that face the middle of the map, on as many rings as it takes.
static std::vector<Pose> on_rings(const content::Map& map, std::size_t count, Dice& dice) {
  constexpr double share_of_map = 0.38;
  constexpr double duelling_radius_m = 80;
  const Vec2 size = map.extent.size();
  const double roomy_m = std::max(duelling_radius_m, count * roomy_spacing_m / (2 * pi));
  Vec2 radii{std::min(roomy_m, share_of_map * size.x), std::min(roomy_m, share_of_map * size.y)};
  const double start = dice.uniform(0, 2 * pi);

  // One ring is fairest. A crowd that would stand too close on it shares out the ground within.
  constexpr double crowded_spacing_m = 20;
  const double radius_m = std::min(radii.x, radii.y);
  const double spacing_m = 2 * pi * radius_m / count >= crowded_spacing_m
                               ? least_spacing_m
                               : std::max(least_spacing_m, radius_m * std::sqrt(pi / count));

  std::vector<Pose> poses;
  while (poses.size() < count) {
    const double room = 2 * pi * std::min(radii.x, radii.y) / spacing_m;
    const bool innermost = std::min(radii.x, radii.y) < 1.5 * spacing_m;
    const std::size_t left = count - poses.size();
    const std::size_t on_ring = innermost ? left : std::min(left, static_cast<std::size_t>(room));
    for (std::size_t i = 0; i < on_ring; ++i) {
      const Vec2 bearing = direction(start + 2 * pi * i / on_ring);
      const Vec2 out{bearing.x * radii.x, bearing.y * radii.y};
      poses.push_back({map.extent.centre() + out, heading_of(-out)});
    }
    radii -= {spacing_m, spacing_m};
  }
  return poses;
}

/// Poses along a road, in pairs that face each other.
static std::vector<Pose> on_road(const content::Path& road, std::size_t count, Dice& dice) {
  const double spacing_m = std::min(2 * roomy_spacing_m, road.length_m / count);
  const double start_m =
      dice.uniform(0, road.length_m - (road.loop ? 0 : spacing_m * count)) + spacing_m / 2;
  std::vector<Pose> poses;
  for (std::size_t i = 0; i < count; ++i) {
    const content::PathPoint point = road.at(start_m + i * spacing_m);
    poses.push_back({point.position, heading_of(i % 2 == 0 ? point.tangent : -point.tangent)});
  }
  return poses;
}

static std::vector<Pose> derived(const content::Map& map, std::size_t count, Dice& dice) {
  const auto road = std::ranges::max_element(
      map.paths, {}, [](const content::Path& path) { return path.walls ? path.length_m : 0; });
  const bool walled = road != map.paths.end() && road->walls;
  return walled ? on_road(*road, count, dice) : on_rings(map, count, dice);
}

/// A car that started in a sealed pocket could never join the fight. Moves any such car, among
/// `placed`, toward the one that has most ground. Returns whether it moved any.
static bool leave_pockets(const MatchContext& context, std::span<const std::size_t> placed,
                          std::span<Pose> wanted) {
  constexpr double room_m = 0.4;
  constexpr double step_m = 4;
  constexpr std::size_t most_compared = 12;
  if (context.map().terrain.parts().solids.empty()) return false;
  const nav::Fields& fields = context.atlas.fields();
  const auto& cars = context.world.cars;
  double radius_m = 0;
  for (const sim::Car& car : cars)
    radius_m = std::max(radius_m, context.catalogue().chassis[car.chassis].width_m / 2 + room_m);
  const auto leads = [&](Vec2 from, Vec2 to) {
    return fields.clear_along({from, to}, radius_m) ||
           fields.whole_way({.from = from, .to = to, .radius_m = radius_m, .reach_m = radius_m})
                   .verdict != nav::Verdict::unreachable;
  };
  const auto parted = [&](std::size_t a, std::size_t b) {
    return !leads(cars[a].position(), cars[b].position());
  };
  if (std::ranges::adjacent_find(placed, parted) == placed.end()) return false;

  const Vec2 hub = cars[std::ranges::max(placed.first(std::min(placed.size(), most_compared)), {},
                                         [&](std::size_t i) {
                                           return fields.reachable_m2(cars[i].position(), radius_m);
                                         })]
                       .position();
  for (const std::size_t i : placed) {
    Vec2 at = cars[i].position();
    if (leads(at, hub)) continue;
    do {
      at += unit(hub - at) * step_m;
    } while (distance(at, hub) > step_m &&
             (fields.clearance(at) < 2 * radius_m || !leads(at, hub)));
    wanted[i].position = at;
  }
  return true;
}

}  // namespace starts

void place_fighters(const MatchContext& context) {
  const auto& cars = context.world.cars;
  const auto& spawns = context.map().spawns;
  std::vector<Pose> wanted(cars.size());
  const std::size_t given = std::min(cars.size(), spawns.size());
  for (std::size_t i = 0; i < given; ++i) wanted[i] = spawns[i].pose;

  std::vector<std::size_t> rest(cars.size() - given);
  std::iota(rest.begin(), rest.end(), given);
  std::ranges::stable_sort(rest, {}, [&](std::size_t i) {
    return Dice(context.seed, 0, cars[i].team, "start order").next();
  });
  if (!rest.empty()) {
    Dice dice(context.seed, 0, 0, "starts");
    const std::vector<Pose> poses = starts::derived(context.map(), rest.size(), dice);
    for (std::size_t i = 0; i < rest.size(); ++i) wanted[rest[i]] = poses[i];
  }
  place_cars(context, wanted);
  if (starts::leave_pockets(context, rest, wanted)) place_cars(context, wanted);
}

}  // namespace wreckon::game
