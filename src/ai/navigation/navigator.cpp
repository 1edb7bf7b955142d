#include "wreckon/ai/navigator.hpp"

#include "navigation/blockers.hpp"
#include "navigation/giving_way.hpp"
#include "navigation/manoeuvre_planning.hpp"
#include "navigation/recovery.hpp"
#include "navigation/route_planning.hpp"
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
/// The room for cutting a corner where no wall is near.
constexpr double open_room_m = 3;

Target aim_along(std::span<const Vec2> way, const Target& end) {
  if (nav::length_of(way) < aim_ahead_m * 1.3) return end;
  const std::vector<Vec2> stretch = nav::stretch_of(way, aim_ahead_m, aim_ahead_m + 1);
  return {stretch.front(), heading_of(stretch.back() - stretch.front())};
}

/// Where the way really ends, which is short of a target that cannot be reached.
Target end_of(const Navigator& navigator, std::span<const Vec2> way, const Target& target) {
  if (distance(way.back(), navigator.itinerary ? navigator.itinerary->target : target.position) <=
      target.radius_m / 2) {
    return {way.back(), target.heading, target.radius_m, target.stop};
  }
  return {.position = way.back(), .stop = target.stop || is_cut_off(navigator)};
}

sim::Move travel(const Situation& seen, Navigator& navigator, Target target,
                 std::optional<Vec2> then) {
  if (const Vec2 apart = target.position - seen.self.position();
      length(apart) > farthest_target_m) {
    target.position = seen.self.position() + unit(apart) * farthest_target_m;
  }
  forget_stale_plans(seen, navigator, target.position);
  const Vec2 next = navigator.itinerary ? navigator.itinerary->corners.front() : target.position;
  if (navigator.giving_way || !has_arrived(seen, target)) {
    const double range_m =
        navigator.itinerary ? infinity : distance(seen.self.position(), target.position);
    if (const auto move = give_way(seen, navigator, next, range_m)) return *move;
  }
  if (navigator.manoeuvre) {
    if (const auto move = continue_manoeuvre(seen, navigator)) return *move;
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
    if (const auto move = continue_manoeuvre(seen, navigator)) return *move;
  }

  const double room_m =
      navigator.itinerary ? navigator.itinerary->radius_m - half_width_m(seen) : open_room_m;
  if (then && !end.stop) way.push_back(*then);
  const std::vector<CoursePoint> course = course_through(seen, way, room_m / 2, end.stop);
  const Caution caution{.shared_road = false, .speed_reason = "the corner in its route"};
  constexpr double on_course_bearing = 0.4;
  if (course.size() == 2 || bearing_of(seen, way[1]) > on_course_bearing) {
    return drive_toward(seen, way[1], course[1].speed, caution);
  }
  return drive_course(seen, course, caution);
}

}  // namespace
}  // namespace navigation

sim::Move navigate(const Situation& seen, Navigator& navigator, const Target& target,
                   std::optional<Vec2> then) {
  return navigation::travel(seen, navigator, target, then);
}

std::optional<sim::Move> make_room(const Situation& seen, Navigator& navigator, Vec2 aim) {
  navigation::forget_stale_plans(seen, navigator, aim);
  if (const auto move = navigation::give_way(seen, navigator, aim)) return move;
  // Only between walls can a car that waits be in a jam.
  const ProgressMark now{seen.self.position(), aim, seen.turn};
  navigator = {.last_turn = seen.turn,
               .headway = now,
               .jam = navigator.queue.two_lanes_turn == seen.turn ? navigator.jam : now,
               .queue = navigator.queue};
  return std::nullopt;
}

std::optional<sim::Move> recover(const Situation& seen, Navigator& navigator,
                                 const Target& rejoin) {
  // A line gives no guidance from so far off, so the car drives to it as to any other place.
  constexpr double far_m = 50;
  if (distance(seen.self.position(), rejoin.position) > far_m) {
    const Vec2 onward = rejoin.heading ? direction(*rejoin.heading) * far_m : Vec2{};
    const sim::Move move = navigate(seen, navigator, {rejoin.position}, rejoin.position + onward);
    if (seen.explanation != nullptr && seen.explanation->decision == "follow")
      seen.explanation->decision = "rejoin";
    return move;
  }
  navigator.itinerary.reset();
  navigation::forget_stale_plans(seen, navigator, rejoin.position);
  if (const auto move = navigation::give_way(seen, navigator, rejoin.position)) return move;
  if (!navigator.manoeuvre) {
    if (!navigation::is_stuck(seen, navigator.headway, rejoin) &&
        !navigation::is_lost(seen, rejoin)) {
      return std::nullopt;
    }
    navigator.manoeuvre = navigation::manoeuvre_toward(seen, rejoin);
  }
  navigation::reconsider(seen, *navigator.manoeuvre, rejoin);
  return navigation::continue_manoeuvre(seen, navigator);
}

}  // namespace wreckon::ai
