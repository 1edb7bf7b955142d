#include "wreckon/ai/navigator.hpp"

#include "navigation/blockers.hpp"
#include "navigation/plotting.hpp"
#include "navigation/recovery.hpp"
#include "navigation/wayfaring.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai {
namespace navigation {
namespace {

/// Progress is judged, and manoeuvres are planned, toward a place this far along the way.
constexpr double aim_ahead_m = 25;
/// A car that can reach less ground than this, and cannot reach its target, is shut in.
constexpr double pen_m2 = 600;
/// A target beyond this is approached by way of one that is not, which bounds a turn's work.
constexpr double farthest_target_m = 10'000;
constexpr double via_radius_m = 3;
constexpr double last_via_radius_m = 2;

Target aim_along(std::span<const Vec2> way, const Target& end) {
  if (nav::length_of(way) < aim_ahead_m * 1.3) return end;
  const std::vector<Vec2> stretch = nav::stretch_of(way, aim_ahead_m, aim_ahead_m + 1);
  return {stretch.front(), heading_of(stretch.back() - stretch.front())};
}

bool is_cut_off(const Navigator& navigator) {
  return navigator.itinerary && navigator.itinerary->verdict == nav::Verdict::unreachable;
}

/// Where the way really ends, which is short of a target that cannot be reached.
Target end_of(const Navigator& navigator, std::span<const Vec2> way, const Target& target) {
  if (distance(way.back(), navigator.itinerary ? navigator.itinerary->target : target.position) <=
      target.radius_m / 2) {
    return {way.back(), target.heading, target.radius_m, target.stop};
  }
  return {.position = way.back(), .stop = target.stop || is_cut_off(navigator)};
}

/// `then`, if given, is where the car will go next, so that it arrives at a speed to turn there.
sim::Move travel(const Situation& seen, Navigator& navigator, Target target,
                 std::optional<Vec2> then) {
  if (const Vec2 apart = target.position - seen.self.position();
      length(apart) > farthest_target_m) {
    target.position = seen.self.position() + unit(apart) * farthest_target_m;
  }
  catch_up(seen, navigator, target.position);
  if (navigator.manoeuvre) {
    if (const auto move = carry_on(seen, navigator)) return *move;
  }
  if (target.stop && has_arrived(seen, target)) return halt(seen);

  update_itinerary(seen, navigator.itinerary, target);
  std::vector<Vec2> way = way_ahead(seen, navigator.itinerary, target);
  const Target end = end_of(navigator, way, target);
  if (is_cut_off(navigator) &&
      seen.atlas.fields().reachable_m2(seen.self.position(), half_width_m(seen)) < pen_m2) {
    note_failure(seen, navigator);
  }
  if (end.stop && has_arrived(seen, end) && nav::length_of(way) <= 2 * end.radius_m) {
    seen.explain("wait", [] { return "it is as near as it can get"; });
    return halt(seen);
  }

  const Target aim = aim_along(way, end);
  const bool must_line_up = end.heading && aim.position == end.position && !has_arrived(seen, end);
  if (is_stuck(seen, navigator.headway, aim) || must_line_up) {
    navigator.manoeuvre = manoeuvre_toward(seen, aim);
    if (const auto move = carry_on(seen, navigator)) return *move;
  }

  const double room_m =
      navigator.itinerary ? navigator.itinerary->radius_m - half_width_m(seen) : via_radius_m;
  if (then && !end.stop) way.push_back(*then);
  const std::vector<CoursePoint> course = course_through(seen, way, room_m / 2, end.stop);
  constexpr double on_course_bearing = 0.4;
  if (course.size() == 2 || bearing_of(seen, way[1]) > on_course_bearing) {
    return drive_toward(seen, way[1], course[1].speed);
  }
  return drive_course(seen, course, {.shared_road = false});
}

/// It has come near enough in the last turn, or as near as it ever will.
bool has_passed(const Situation& seen, const Navigator& navigator, Vec2 point) {
  const Vec2 here = seen.self.position();
  if (is_cut_off(navigator)) point = navigator.itinerary->corners.back();
  const Segment swept{here - seen.self.motion.velocity, here};
  return distance(swept, point) <= via_radius_m + seen.self.speed() / 10;
}

}  // namespace
}  // namespace navigation

sim::Move navigate(const Situation& seen, Navigator& navigator, const Target& target) {
  return navigation::travel(seen, navigator, target, std::nullopt);
}

std::optional<sim::Move> recover(const Situation& seen, Navigator& navigator,
                                 const Target& rejoin) {
  navigator.itinerary.reset();
  navigation::catch_up(seen, navigator, rejoin.position);
  if (!navigator.manoeuvre) {
    if (!navigation::is_stuck(seen, navigator.headway, rejoin) &&
        !navigation::is_lost(seen, rejoin)) {
      return std::nullopt;
    }
    navigator.manoeuvre = navigation::manoeuvre_toward(seen, rejoin);
  }
  navigation::reconsider(seen, *navigator.manoeuvre, rejoin);
  return navigation::carry_on(seen, navigator);
}

sim::Move follow_via(const Situation& seen, Navigator& navigator) {
  std::vector<Vec2>& via = navigator.via;
  while (via.size() > 1 && navigation::has_passed(seen, navigator, via.front())) {
    navigator = {.via = std::vector(via.begin() + 1, via.end())};
  }
  if (via.empty()) return halt(seen);
  const sim::Move move =
      via.size() > 1
          ? navigation::travel(seen, navigator, {via[0], {}, navigation::via_radius_m}, via[1])
          : navigation::travel(seen, navigator, {via[0], {}, navigation::last_via_radius_m, true},
                               std::nullopt);
  // A player loses the point that cannot be reached, and not the car.
  if (navigator.gave_up) {
    navigator = {.via = via.size() > 1 ? std::vector(via.begin() + 1, via.end())
                                       : std::vector{seen.self.position()}};
  }
  return move;
}

}  // namespace wreckon::ai
