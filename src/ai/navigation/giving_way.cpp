#include "navigation/giving_way.hpp"

#include <fmt/format.h>

#include "navigation/blockers.hpp"
#include "navigation/queueing.hpp"
#include "navigation/recovery.hpp"
#include "navigation/shunting.hpp"

namespace wreckon::ai::navigation {
namespace {

// A car that stays this near one place for this long is in a jam.
constexpr double jam_radius_m = 14;
constexpr int jam_turns = 9;
// If a jam lasts this much longer, the other car must be unable to back, or unwilling.
constexpr int role_turns = 24;
constexpr double opposing_range_m = 35;
constexpr double jammed_speed = 4;
// It waits this long in its passing place for a car that does not move, and gives up after this.
constexpr int waiting_turns = 8;
constexpr int longest_giving_way_turns = 70;

constexpr double step_m = 2;
constexpr int most_steps = 150;
constexpr int steps_per_stage = 20;
constexpr double widest_m = 8;

/// The middle of the lane behind a car, as far as a place where it can stand aside for another.
struct WayBack {
  std::vector<Pose> poses;  ///< facing as the car does; the last is the passing place
  bool found = false;

  double length_m() const { return found ? step_m * static_cast<double>(poses.size()) : infinity; }
};

WayBack way_back(const Situation& seen, const sim::SeenCar& car, Vec2 forward,
                 const sim::SeenCar& other) {
  constexpr double spare_m = 1.2;
  const content::Terrain& terrain = seen.setting.terrain;
  const content::Chassis& own = seen.setting.catalogue.chassis[car.chassis];
  const double needed_m =
      own.width_m + seen.setting.catalogue.chassis[other.chassis].width_m + spare_m;
  std::vector<Box> bodies = standing_near(seen, Standing::stopped_cars, most_steps * step_m);
  std::erase_if(bodies, [&](const Box& body) { return body.centre == car.position(); });
  const auto room_m = [&](Vec2 from, Vec2 toward) {
    return widest_m * terrain.raycast({from, from + toward * widest_m}).value_or(1);
  };

  WayBack way;
  Vec2 at = car.position();
  double wide_for_m = 0;
  for (int step = 0; step < most_steps && !way.found; ++step) {
    // Round a bend, the lane goes on where there is most room.
    const Vec2 back =
        std::ranges::max({0.0, 0.2, -0.2, 0.45, -0.45}, {},
                         [&](double turn) {
                           return room_m(at, rotate(-forward, direction(turn))) - std::abs(turn);
                         }) *
            left_of(-forward) -
        forward;
    forward = -unit(back);
    if (room_m(at, -forward) < step_m + own.length_m / 2) break;
    at -= forward * step_m;
    const double left_m = room_m(at, left_of(forward));
    const double right_m = room_m(at, -left_of(forward));
    wide_for_m = left_m + right_m >= needed_m ? wide_for_m + step_m : 0;
    const double centring_m = std::clamp((left_m - right_m) / 2, -step_m / 4, step_m / 4);
    at += left_of(forward) * centring_m;

    const double aside_m = std::min(right_m + centring_m - spare_m / 3, needed_m) - own.width_m / 2;
    const Pose aside{at - left_of(forward) * aside_m, heading_of(forward)};
    const Box body = sim::body_of(own, aside).grown(spare_m / 4);
    way.found = wide_for_m > 2 * own.length_m && !terrain.blocks(body) &&
                std::ranges::none_of(bodies, [&](const Box& each) { return overlaps(body, each); });
    way.poses.push_back(way.found ? aside : Pose{at, aside.heading});
  }
  return way;
}

/// The nearest slow car ahead that is not going our way.
const sim::SeenCar* opposing_car(const Situation& seen, Vec2 forward) {
  constexpr double our_way_cosine = 0.5;
  const sim::SeenCar* nearest = nullptr;
  double nearest_m = opposing_range_m;
  for (const sim::SeenCar* car :
       seen.view.cars_in(around(seen.self.position(), opposing_range_m))) {
    const Vec2 apart = car->position() - seen.self.position();
    if (!car->drivable() || !sim::can_collide(seen.self, *car) || car->speed() > jammed_speed ||
        dot(apart, forward) < 0 || length(apart) > nearest_m ||
        dot(direction(car->motion.pose.heading), forward) > our_way_cosine ||
        !seen.setting.terrain.clear_between(seen.self.position(), car->position())) {
      continue;
    }
    std::tie(nearest, nearest_m) = std::pair(car, length(apart));
  }
  return nearest;
}

/// The car's own direction, unless it has been turned away from where it is going.
Vec2 forward_of(const sim::SeenCar& car, Vec2 toward) {
  constexpr double lined_up_cosine = 0.7;
  const Vec2 facing = direction(car.motion.pose.heading);
  const Vec2 wanted = unit(toward - car.position());
  return dot(facing, wanted) > lined_up_cosine ? facing : wanted;
}

std::optional<GivingWay> decide(const Situation& seen, const Navigator& navigator, Vec2 aim) {
  constexpr double as_far_m = 5;
  const int turns = seen.turn - navigator.jam.turn -
                    jam_turns * (navigator.queue.two_lanes_turn == seen.turn ? 3 : 1);
  if (turns < 0) return std::nullopt;
  const sim::SeenCar* other = opposing_car(seen, forward_of(seen.self, aim));
  if (other == nullptr || is_across_its_lane(seen, seen.self)) return std::nullopt;
  // In a crowd there is no room to back, and the jam clears from its edges.
  constexpr std::size_t crowd = 12;
  if (seen.view.cars_in(around(seen.self.position(), opposing_range_m)).size() > crowd)
    return std::nullopt;
  const WayBack ours = way_back(seen, seen.self, forward_of(seen.self, aim), *other);
  const double theirs_m =
      is_across_its_lane(seen, *other)
          ? infinity
          : way_back(seen, *other, forward_of(*other, seen.self.position()), seen.self).length_m();
  const bool nearer = std::abs(ours.length_m() - theirs_m) < as_far_m ? seen.self.id > other->id
                                                                      : ours.length_m() < theirs_m;
  if (!ours.found || (nearer == (turns / role_turns % 2 == 1) && !std::isinf(theirs_m)))
    return std::nullopt;
  return GivingWay{
      .to = other->id, .way = ours.poses, .since_turn = seen.turn, .patient_turns = waiting_turns};
}

bool has_gone_by(const Situation& seen, const Navigator& navigator) {
  constexpr int setting_off_turns = 10;
  const GivingWay& giving = *navigator.giving_way;
  const bool cannot_back = navigator.manoeuvre &&
                           seen.turn == giving.since_turn + setting_off_turns &&
                           distance(seen.self.position(), navigator.jam.from) < 2;
  const sim::SeenCar* other = seen.view.find(giving.to);
  return cannot_back || other == nullptr || !other->drivable() ||
         seen.turn > giving.since_turn + longest_giving_way_turns ||
         giving.waited_turns > giving.patient_turns ||
         dot(other->position() - seen.self.position(), direction(seen.self.motion.pose.heading)) <
             -seen.vehicle.chassis->length_m;
}

sim::Move back_away(const Situation& seen, Navigator& navigator) {
  GivingWay& giving = *navigator.giving_way;
  for (;;) {
    if (navigator.manoeuvre) {
      if (const auto move = continue_manoeuvre(seen, navigator)) return *move;
    }
    if (giving.way.empty()) break;
    const auto steps = std::min<std::ptrdiff_t>(std::ssize(giving.way), steps_per_stage);
    const Pose stage = giving.way[steps - 1];
    giving.way.erase(giving.way.begin(), giving.way.begin() + steps);
    const Target target{stage.position, stage.heading, step_m / 2, true};
    navigator.manoeuvre = {.wish = target, .goal = target};
  }
  const sim::SeenCar& other = *seen.view.find(giving.to);
  const bool comes =
      dot(other.motion.velocity, unit(seen.self.position() - other.position())) > moving_speed;
  giving.waited_turns = giving.patient_turns > 0 && (comes || is_across_its_lane(seen, other))
                            ? 0
                            : giving.waited_turns + 1;
  return halt(seen);
}

}  // namespace

std::optional<sim::Move> give_way(const Situation& seen, Navigator& navigator, Vec2 aim,
                                  double range_m) {
  if (navigator.giving_way && has_gone_by(seen, navigator)) {
    navigator.giving_way.reset();
    navigator.manoeuvre.reset();
    navigator.headway = navigator.jam = {seen.self.position(), aim, seen.turn};
  }
  if (!navigator.giving_way) {
    if (const auto move = queue(seen, navigator, aim, range_m)) return move;
  }
  if (!navigator.giving_way) {
    if (distance(seen.self.position(), navigator.jam.from) > jam_radius_m) {
      navigator.jam = {seen.self.position(), aim, seen.turn};
    }
    navigator.giving_way = decide(seen, navigator, aim);
    if (!navigator.giving_way) return std::nullopt;
    navigator.manoeuvre.reset();
  }
  const sim::Move move = back_away(seen, navigator);
  // Being unable to back is no reason to retire.
  navigator.failures.clear();
  seen.explain("give way", [&] {
    return fmt::format(
        "{} for car {}",
        navigator.manoeuvre ? "backing to a passing place" : "waiting in a passing place",
        navigator.giving_way->to);
  });
  return move;
}

}  // namespace wreckon::ai::navigation
