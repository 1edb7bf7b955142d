#include "wreckon/ai/pilot.hpp"
#include "wreckon/ai/road.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::road {
namespace {

constexpr double course_spacing_m = 5;
constexpr double rejoin_ahead_m = 20;
/// From a car's centre to the edge of the road, or to a wall.
constexpr double edge_margin_m = 1.8;
constexpr double right_lane_m = 2.5;
constexpr double verge_m = 3;
constexpr int rethink_every_turns = 3;

std::vector<CoursePoint> course_along(const Situation& seen, const Journey& journey, double along_m,
                                      double speed, const Lane& lane) {
  const nav::RoadGraph& graph = seen.atlas.roads();
  const double end_m = length_m(graph, journey);
  const double from_m = std::clamp(along_m, 0.0, end_m - std::min(end_m, course_spacing_m));
  const double ahead_m = std::min(horizon_m(seen.self.speed()), end_m - from_m);
  const int steps = static_cast<int>(std::ceil(ahead_m / course_spacing_m));

  std::vector<CoursePoint> course;
  course.reserve(steps + 1);
  for (int i = 0; i <= steps; ++i) {
    const content::PathPoint section = section_at(graph, journey, from_m + i * course_spacing_m);
    course.push_back({lane_position(seen.atlas, section, lane), speed});
  }
  if (from_m + ahead_m >= end_m && graph.exits_after(journey.legs.back()).empty()) {
    course.back().speed = 0;
  }
  return course;
}

bool branches(const nav::RoadGraph& graph, const Journey& journey) {
  return std::any_of(journey.legs.begin(), journey.legs.end() - 1,
                     [&](const nav::Leg& leg) { return graph.exits_after(leg).size() > 1; });
}

bool faces_along(const sim::SeenCar& car, const content::PathPoint& section) {
  return dot(direction(car.motion.pose.heading), section.tangent) > 0;
}

}  // namespace

bool has_a_verge(const nav::Atlas& atlas, const content::PathPoint& section) {
  return atlas.fields().clear_radius(section.beside(-section.right_m - verge_m)) >
         verge_m + edge_margin_m / 2;
}

Vec2 lane_position(const nav::Atlas& atlas, const content::PathPoint& section, const Lane& lane) {
  const double rightmost_m = std::min(0.0, edge_margin_m - section.right_m);
  switch (lane.kind) {
    case Lane::Kind::offset:
      return section.beside(
          std::clamp(lane.offset_m, rightmost_m, std::max(0.0, section.left_m - edge_margin_m)));
    case Lane::Kind::verge:
      return section.beside(has_a_verge(atlas, section) ? -section.right_m - verge_m : rightmost_m);
    case Lane::Kind::right:
      break;
  }
  return section.beside(-std::min(right_lane_m, section.right_m / 2));
}

sim::Move drive(const Situation& seen, Navigator& navigator, const Journey& journey, double along_m,
                double speed, const Lane& lane) {
  const nav::RoadGraph& graph = seen.atlas.roads();
  const sim::SeenCar& self = seen.self;
  const content::PathPoint here = section_at(graph, journey, along_m);
  const content::PathPoint ahead = section_at(graph, journey, along_m + rejoin_ahead_m);
  const Target rejoin{lane_position(seen.atlas, ahead, lane), heading_of(ahead.tangent)};

  constexpr double well_off_road_m = 12;
  if (distance(self.position(), here.position) >
      std::max(here.left_m, here.right_m) + well_off_road_m) {
    return navigate(seen, navigator, {.position = rejoin.position, .radius_m = ahead.right_m});
  }
  constexpr double turning_speed = 9;
  if (!faces_along(self, here) && self.speed() > turning_speed) {
    const Journey other_way = journey_from(graph.reversed(place_at(graph, journey, along_m)));
    return pull_up(seen, other_way, other_way.along_m, 0, {});
  }
  if (const auto move = recover(seen, navigator, rejoin)) return *move;
  return drive_course(seen, course_along(seen, journey, along_m, speed, lane),
                      {.speed_reason = "its pace for the journey"});
}

sim::Move pull_up(const Situation& seen, const Journey& journey, double along_m, double speed,
                  const Lane& lane) {
  constexpr double walking_speed = 1;
  const bool as_good_as_stopped = speed < walking_speed && seen.self.speed() < 3 * walking_speed;
  if (as_good_as_stopped ||
      !faces_along(seen.self, section_at(seen.atlas.roads(), journey, along_m))) {
    return halt(seen);
  }
  return drive_course(seen,
                      course_along(seen, journey, along_m, std::max(speed, walking_speed), lane),
                      {.speed_reason = "pulling up"});
}

sim::Move travel(const Situation& seen, Navigator& navigator, Journey& journey, const Aim& aim,
                 double speed) {
  const nav::RoadGraph& graph = seen.atlas.roads();

  const bool anew = keep_track(graph, journey, seen.self);
  // Not with a branch chosen, or a driver would toss for it again and again.
  const bool due =
      (seen.turn + seen.self.id) % rethink_every_turns == 0 && !branches(graph, journey);
  if (anew || due) rethink(graph, journey, seen.self, aim);
  plan_ahead(graph, journey, seen.self, aim, seen.dice("branch"));
  return drive(seen, navigator, journey, journey.along_m, speed);
}

sim::Move pursue(const Situation& seen, Navigator& navigator, Journey& journey, Vec2 target,
                 double speed, double stray_chance) {
  const nav::RoadGraph& graph = seen.atlas.roads();
  const Aim aim{Aim::Kind::toward, graph.locate(target), stray_chance};
  const content::PathPoint nearest = graph.at(aim.place);
  const double off_road_m = distance(nearest.position, target);

  constexpr double as_near_m = 35;
  const bool target_off_road = off_road_m > nearest.left_m + nearest.right_m;
  if (target_off_road && distance(seen.self.position(), target) < off_road_m + as_near_m) {
    journey = {};
    return navigate(seen, navigator, {.position = target});
  }
  if (!journey.cut_off) return travel(seen, navigator, journey, aim, speed);
  if (seen.turn % rethink_every_turns == 0) {
    keep_track(graph, journey, seen.self);
    rethink(graph, journey, seen.self, aim);
  }
  return navigate(seen, navigator, {.position = target});
}

}  // namespace wreckon::ai::road
