#include "formation.hpp"

namespace wreckon::ai::gang {
namespace {

constexpr double column_gap_m = 14;
constexpr double wedge_gap_m = 12;
constexpr double file_width_m = 4;
constexpr double survey_step_m = 8;

/// Shares of what the gang's worst car can do. The rest is for followers to catch up with.
struct Effort {
  double speed_share = 0;
  double most_speed = 0;
  double grip_share = 0;
  double drive_share = 0;
};
constexpr Effort cruising{0.7, 24, 0.45, 0.55};
constexpr Effort hurrying{0.9, 36, 0.65, 0.9};

/// Counting 0, 1, -1, 2, -2 and so on.
int outward(int i) { return i % 2 == 1 ? (i + 1) / 2 : -i / 2; }

struct Limits {
  double speed = infinity;
  double grip = infinity;
  double drive = infinity;
};

Limits limits_on(const GangSituation& seen, content::Surface surface, const Effort& effort) {
  Limits limits{.speed = effort.most_speed};
  for (const sim::Car* car : seen.cars) {
    const sim::Vehicle vehicle = sim::vehicle_of(seen.setting, *car);
    const double grip = vehicle.grip_on(surface);
    limits = {std::min(limits.speed, effort.speed_share * vehicle.top_speed_on(surface)),
              std::min(limits.grip, effort.grip_share * grip),
              std::min(limits.drive, effort.drive_share * std::min(vehicle.drive, grip))};
  }
  return limits;
}

struct Survey {
  double speed = infinity;
  double width_m = infinity;
  bool tricky = false;  ///< it has a sharp bend, or is slippery
};

/// Looks at the road from the last car to the leader's horizon, since all keep one pace.
Survey survey(const GangSituation& seen, const Gang& gang, std::optional<double> stop_m) {
  const nav::RoadGraph& graph = seen.atlas.roads();
  const road::Journey& route = gang.route;
  const double speed = speed_along_route(graph, gang, seen.leader());
  const Effort& effort = gang.activity == Activity::travel ? cruising : hurrying;
  const auto surface_at = [&](double along_m) {
    return graph.roads()[road::place_at(graph, route, along_m).leg.road].line.surface;
  };

  content::Surface surface = surface_at(route.along_m);
  Limits limits = limits_on(seen, surface, effort);
  Survey found{.speed = speed + limits.drive};
  const auto slow_for = [&](double along_m, double allowed) {
    const double room_m = std::max(0.0, along_m - route.along_m - speed);
    found.speed = std::min(found.speed, std::sqrt(square(allowed) + 1.5 * limits.grip * room_m));
  };

  const double end_m = road::length_m(graph, route);
  const double from_m =
      std::max(0.0, route.along_m - slot_of(gang, gang.members.size() - 1).behind_m);
  const double ahead_m = route.along_m + road::horizon_m(speed);
  const int steps = static_cast<int>((std::min(end_m, ahead_m) - from_m) / survey_step_m);
  Vec2 tangent = road::section_at(graph, route, from_m).tangent;
  for (int i = 1; i <= steps; ++i) {
    const double along_m = from_m + i * survey_step_m;
    const content::PathPoint section = road::section_at(graph, route, along_m);
    if (surface_at(along_m) != surface) {
      surface = surface_at(along_m);
      limits = limits_on(seen, surface, effort);
    }
    const double curvature = distance(tangent, section.tangent) / survey_step_m;
    tangent = section.tangent;
    constexpr double sharp_curvature = 1.0 / 30;
    constexpr double sure_grip = 2.5;
    found.tricky = found.tricky || curvature > sharp_curvature || limits.grip < sure_grip;
    found.width_m = std::min(found.width_m, section.left_m + section.right_m);
    slow_for(along_m - survey_step_m, curvature * square(limits.speed) > limits.grip
                                          ? std::sqrt(limits.grip / curvature)
                                          : limits.speed);
  }
  constexpr double arriving_speed = 5;
  if (end_m < ahead_m) slow_for(end_m - column_gap_m, arriving_speed);
  if (stop_m) slow_for(*stop_m, arriving_speed);
  return found;
}

/// Whether a car that is none of the gang's is on the road ahead.
bool traffic_ahead(const GangSituation& seen) {
  const sim::Car& leader = seen.leader();
  const Vec2 facing = direction(leader.motion.pose.heading);
  return std::ranges::any_of(seen.view.cars, [&](const sim::SeenCar* other) {
    const Vec2 apart = unrotate(other->position() - leader.position(), facing);
    constexpr double road_wide_m = 12;
    return apart.x > -column_length_m(seen.cars.size()) &&
           std::abs(apart.y) < road_wide_m + std::abs(apart.x) / 2 && !other->dormant &&
           std::ranges::find(seen.cars, other->id, &sim::Car::id) == seen.cars.end();
  });
}

/// Swaps the slots of followers that have got out of order, and gives the longest lag of any.
double sort_followers(const GangSituation& seen, Gang& gang) {
  constexpr double given_up_m = 700;
  const nav::RoadGraph& graph = seen.atlas.roads();
  std::vector<double> behind_m(gang.members.size());
  for (std::size_t rank = 1; rank < gang.members.size(); ++rank) {
    const Vec2 position = seen.cars[rank]->position();
    const auto along_m = place_on_route(graph, gang, rank, position);
    behind_m[rank] =
        along_m ? gang.route.along_m - *along_m : distance(position, seen.leader().position());
  }
  double lag_m = 0;
  for (std::size_t rank = 1; rank < gang.members.size(); ++rank) {
    if (rank + 1 < behind_m.size() && behind_m[rank] > behind_m[rank + 1] + column_gap_m / 2) {
      std::swap(gang.members[rank], gang.members[rank + 1]);
      std::swap(behind_m[rank], behind_m[rank + 1]);
    }
    if (behind_m[rank] < given_up_m) {
      lag_m = std::max(lag_m, behind_m[rank] - slot_of(gang, rank).behind_m);
    }
  }
  return lag_m;
}

}  // namespace

double column_length_m(std::size_t cars) { return column_gap_m * static_cast<double>(cars - 1); }

double speed_along_route(const nav::RoadGraph& graph, const Gang& gang,
                         const sim::SeenCar& leader) {
  const Vec2 onward = road::section_at(graph, gang.route, gang.route.along_m).tangent;
  return dot(leader.motion.velocity, onward) > 0 ? leader.speed() : 0;
}

Slot slot_of(const Gang& gang, std::size_t rank) {
  using Kind = road::Lane::Kind;
  const int i = static_cast<int>(rank);
  if (gang.activity == Activity::lurk) return {column_length_m(rank + 1), {Kind::verge}};
  if (gang.abreast == 1) return {column_length_m(rank + 1)};
  if (gang.formation == content::Formation::wedge) {
    // Where the road is too narrow for the whole wedge, its arms trail along the edges.
    const int row = std::abs(outward(i));
    const int file = std::min(row, (gang.abreast - 1) / 2) * (i % 2 == 1 ? 1 : -1);
    return {row * wedge_gap_m, {Kind::offset, file * file_width_m}};
  }
  const int row = i / gang.abreast;
  const double off_centre = gang.abreast % 2 == 0 ? 0.5 : 0;
  return {row * column_gap_m,
          {Kind::offset, (outward(i % gang.abreast) - off_centre) * file_width_m}};
}

Pose slot_pose(const nav::Atlas& atlas, const Gang& gang, std::size_t rank, double leader_along_m) {
  const Slot slot = slot_of(gang, rank);
  const content::PathPoint section =
      road::section_at(atlas.roads(), gang.route, leader_along_m - slot.behind_m);
  return {road::lane_position(atlas, section, slot.lane), heading_of(section.tangent)};
}

std::optional<double> place_on_route(const nav::RoadGraph& graph, const Gang& gang,
                                     std::size_t rank, Vec2 position) {
  const double slot_m = gang.route.along_m - slot_of(gang, rank).behind_m;
  const auto near_slot = road::locate(graph, gang.route, position, slot_m, column_gap_m);
  if (near_slot && std::abs(*near_slot - slot_m) < column_gap_m) return near_slot;
  return road::locate(graph, gang.route, position, slot_m, straggling_m);
}

void set_formation(const GangSituation& seen, Gang& gang, std::optional<double> stop_m) {
  const Survey road = survey(seen, gang, stop_m);
  const bool wedge = gang.formation == content::Formation::wedge;
  const bool spread = gang.formation != content::Formation::column && !road.tricky && !stop_m &&
                      gang.activity == Activity::travel && !traffic_ahead(seen);
  const int cars = static_cast<int>(gang.members.size());
  const int files =
      static_cast<int>(std::min(road.width_m / file_width_m, wedge ? cars + 1.0 : cars));
  gang.abreast = spread && cars > 1 && files >= (wedge ? 3 : 2) ? files : 1;

  // The leader slows for stragglers, but never stops, in case one cannot come.
  constexpr double tolerated_lag_m = 12;
  constexpr double waiting_lag_m = 90;
  constexpr double waiting_speed = 4;
  const double lag_m = sort_followers(seen, gang);
  const double waiting = std::clamp((lag_m - tolerated_lag_m) / waiting_lag_m, 0.0, 1.0);
  const double patient_speed = std::lerp(cruising.most_speed, waiting_speed, waiting);
  constexpr double gentle_braking = 3;
  gang.pace = road.speed;
  if (gang.activity == Activity::travel) {
    gang.pace = std::min(gang.pace, std::max(patient_speed, speed_along_route(seen.atlas.roads(),
                                                                              gang, seen.leader()) -
                                                                gentle_braking));
  }
}

}  // namespace wreckon::ai::gang
