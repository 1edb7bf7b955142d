#include "placement.hpp"

#include <fmt/format.h>

#include <functional>
#include <map>

#include "wreckon/core/refusal.hpp"

namespace wreckon::game {
namespace {

constexpr double gap_between_cars_m = 0.1;
// Rings of candidates spread out as they grow, so that a wide search stays cheap.
constexpr double first_ring_m = 1;
constexpr double ring_growth = 1.12;
constexpr int poses_per_ring = 24;
constexpr double near_search_m = 30;
constexpr double far_search_m = 2000;

/// On a map whose every road is a walled circuit, the rest of the ground is out of play.
bool roads_are_walled_in(const content::Map& map) {
  return !map.paths.empty() && !map.terrain.parts().bounds && !map.terrain.parts().repeat &&
         std::ranges::all_of(map.paths, &content::Path::walls);
}

/// The pose on the road that is nearest to `point`.
std::optional<Pose> nearest_road_pose(const content::Map& map, Vec2 point) {
  std::optional<Pose> nearest;
  for (const content::Path& path : map.paths) {
    const Vec2 shift = map.terrain.shift_toward(map.extent.centre(), point);
    const content::PathPoint on_road = path.at(path.locate(point - shift).distance_m);
    const Vec2 position = on_road.position + shift;
    if (!nearest || distance(position, point) < distance(nearest->position, point)) {
      nearest = {position, heading_of(on_road.tangent)};
    }
  }
  return nearest;
}

/// Whether a body would overlap another car's.
using IsTaken = std::function<bool(const Box&)>;

/// The bodies of the cars that have been placed, in squares so large that bodies which touch are in
/// neighbouring ones.
class TakenGround {
 public:
  explicit TakenGround(const MatchContext& context) {
    for (const sim::Car& car : context.world.cars) {
      const Box body = sim::body_of(context.catalogue(), car).grown(gap_between_cars_m);
      square_m_ = std::max(square_m_, 2 * body.radius());
    }
  }

  void add(const Box& body) { bodies_.emplace(square_of(body.centre), body); }

  bool holds_part_of(const Box& body) const {
    const auto [column, row] = square_of(body.centre);
    const auto touches = [&](const auto& entry) { return overlaps(body, entry.second); };
    return std::ranges::any_of(std::array{column - 1, column, column + 1}, [&, y = row](double x) {
      return std::any_of(bodies_.lower_bound({x, y - 1}), bodies_.upper_bound({x, y + 1}), touches);
    });
  }

 private:
  using Square = std::pair<double, double>;

  Square square_of(Vec2 point) const {
    return {std::floor(point.x / square_m_), std::floor(point.y / square_m_)};
  }

  double square_m_ = 0;
  std::multimap<Square, Box> bodies_;
};

std::optional<Pose> search_around(const MatchContext& context, const sim::Car& car,
                                  const Pose& wanted, double radius_m, const IsTaken& is_taken) {
  const content::Chassis& chassis = context.catalogue().chassis[car.chassis];
  const auto is_free = [&](const Pose& pose) {
    return !is_taken(sim::body_of(chassis, pose).grown(gap_between_cars_m)) &&
           has_ground(context, car, pose, WallGap::needed);
  };

  if (is_free(wanted)) return wanted;
  for (double ring_m = 0; (ring_m = ring_m * ring_growth + first_ring_m) <= radius_m;) {
    for (int i = 0; i < poses_per_ring; ++i) {
      // From behind first, so that a car gains nothing by being moved.
      const double bearing = wanted.heading + pi + 2 * pi * i / poses_per_ring;
      const Pose pose{wanted.position + direction(bearing) * ring_m, wanted.heading};
      if (is_free(pose)) return pose;
    }
  }
  return std::nullopt;
}

std::optional<Pose> free_pose_among(const MatchContext& context, const sim::Car& car,
                                    const Pose& wanted, const IsTaken& is_taken) {
  if (auto pose = search_around(context, car, wanted, near_search_m, is_taken)) return pose;
  if (const auto road = nearest_road_pose(context.map(), wanted.position)) {
    if (auto pose = search_around(context, car, *road, far_search_m, is_taken)) return pose;
  }
  if (auto pose = search_around(context, car, wanted, far_search_m, is_taken)) return pose;
  if (context.map().terrain.parts().repeat) return std::nullopt;
  return search_around(context, car, {context.map().extent.centre(), wanted.heading}, far_search_m,
                       is_taken);
}

}  // namespace

bool has_ground(const MatchContext& context, const sim::Car& car, const Pose& pose, WallGap gap) {
  constexpr double leaning_m = 0.05;
  const content::Map& map = context.map();
  const Box body = sim::body_of(context.catalogue().chassis[car.chassis], pose);
  const bool walled_in = roads_are_walled_in(map) || (context.setup.mode->traits().races &&
                                                      map.circuit && map.paths[*map.circuit].walls);
  return !map.terrain.blocks(body.grown(gap == WallGap::may_lean ? -leaning_m : leaning_m)) &&
         (!walled_in || content::is_on_a_road(map.paths, pose.position));
}

std::optional<Pose> free_pose_near(const MatchContext& context, const sim::Car& car,
                                   const Pose& wanted, double clear_s) {
  return free_pose_among(context, car, wanted, [&](const Box& body) {
    const double radius_m = body.radius();
    return std::ranges::any_of(context.world.cars, [&](const sim::Car& other) {
      const content::Chassis& chassis = context.catalogue().chassis[other.chassis];
      const Vec2 run = other.motion.velocity * clear_s;
      const double reach_m =
          radius_m + chassis.length_m + chassis.width_m + std::abs(run.x) + std::abs(run.y);
      if (length_squared(other.position() - body.centre) >= square(reach_m) || other.dormant ||
          other.id == car.id)
        return false;
      return overlaps(body, sim::body_of(context.catalogue(), other)) ||
             (run != Vec2{} && overlaps(body.grown(chassis.width_m),
                                        Segment{other.position(), other.position() + run}));
    });
  });
}

void place_cars(const MatchContext& context, std::span<const Pose> wanted) {
  const std::span<sim::Car> cars = context.world.cars;
  TakenGround taken(context);
  const IsTaken is_taken = [&](const Box& body) { return taken.holds_part_of(body); };
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto pose = free_pose_among(context, cars[i], wanted[i], is_taken);
    if (!pose) {
      throw Refusal("bad_setup", fmt::format("map \"{}\" has room for only {} of the {} cars",
                                             context.map().name, i, cars.size()));
    }
    cars[i].motion = {.pose = {pose->position, wrap_angle(pose->heading)}};
    taken.add(sim::body_of(context.catalogue(), cars[i]));
  }
}

}  // namespace wreckon::game
