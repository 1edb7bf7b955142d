#include "navigation/queueing.hpp"

#include <fmt/format.h>

#include "navigation/blockers.hpp"
#include "wreckon/ai/road.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::navigation {
namespace {

constexpr double widest_two_lanes_m = 11;
constexpr double seen_ahead_m = 90;
constexpr double seen_behind_m = 50;
constexpr double queueing_speed = 4;
constexpr double lane_spare_m = 0.45;
// The gap to wait at lets the car ahead back, and this one pull out. Below the least, it backs too.
constexpr double waiting_gap_m = 14;
constexpr double least_waiting_gap_m = 7;

/// A car or a wreck, measured along and across our road.
struct RoadUser {
  const sim::SeenCar* car = nullptr;
  double from_m = 0;  ///< ahead of our centre
  double to_m = 0;
  double room_left_m = 0;  ///< between it and the wall
  double room_right_m = 0;
  double facing = 1;  ///< the cosine of its angle to our way

  bool is_opposing() const { return car->drivable() && facing < 0.5; }
};

/// The road that the car is on, in the direction that it faces.
class TwoLanes {
 public:
  explicit TwoLanes(const Situation& seen)
      : seen_(seen),
        graph_(seen.atlas.roads()),
        journey_(road::journey_from(
            graph_.locate(seen.self.position(), direction(seen.self.motion.pose.heading)))) {
    road::extend(graph_, journey_, seen_ahead_m, [&](std::span<const nav::Leg> exits) {
      const Vec2 onward = at(road::length_m(graph_, journey_) - journey_.along_m).tangent;
      return std::ranges::max(
          exits, {}, [&](const nav::Leg& leg) { return dot(graph_.at({leg}).tangent, onward); });
    });
    road::extend_back(graph_, journey_, seen_behind_m);
  }

  content::PathPoint at(double ahead_m) const {
    return road::section_at(graph_, journey_, journey_.along_m + ahead_m);
  }

  bool is_narrow_and_walled() const {
    const content::PathPoint here = at(0);
    const auto is_walled = [&](double offset_m) {
      return !seen_.setting.terrain.clear_between(here.position, here.beside(offset_m));
    };
    return here.left_m + here.right_m < widest_two_lanes_m && is_walled(here.left_m + 1) &&
           is_walled(-here.right_m - 1);
  }

  /// No two cars pass each other in such a bend.
  bool is_a_corner(double ahead_m) const {
    constexpr double reach_m = 8;
    constexpr double gentle_cosine = 0.8;
    return dot(at(ahead_m - reach_m).tangent, at(ahead_m + reach_m).tangent) < gentle_cosine;
  }

  Pose in_lane(double ahead_m) const {
    const content::PathPoint section = at(ahead_m);
    return {section.beside(half_width_m(seen_) + lane_spare_m - section.right_m),
            heading_of(section.tangent)};
  }

  std::optional<double> ahead_m(Vec2 point) const {
    const auto along_m = road::locate(graph_, journey_, point, journey_.along_m, seen_ahead_m);
    return along_m ? std::optional(*along_m - journey_.along_m) : std::nullopt;
  }

  std::optional<RoadUser> measure(const sim::SeenCar& car) const {
    const auto middle_m = ahead_m(car.position());
    if (!middle_m) return std::nullopt;
    const content::PathPoint section = at(*middle_m);
    const Box body = sim::body_of(seen_.setting.catalogue, car);
    const double offset_m = cross(section.tangent, body.centre - section.position);
    if (offset_m > section.left_m + 1 || offset_m < -section.right_m - 1) return std::nullopt;
    const double across_m = body.reach(left_of(section.tangent));
    return RoadUser{&car,
                    *middle_m - body.reach(section.tangent),
                    *middle_m + body.reach(section.tangent),
                    section.left_m - offset_m - across_m,
                    section.right_m + offset_m - across_m,
                    dot(body.facing, section.tangent)};
  }

 private:
  const Situation& seen_;
  const nav::RoadGraph& graph_;
  road::Journey journey_;
};

/// One driver's view of a queue, in one turn.
class Queue {
 public:
  Queue(const Situation& seen, const TwoLanes& road, const RoadUser& self,
        std::span<const sim::SeenCar* const> near)
      : seen_(seen), road_(road), self_(self) {
    for (const sim::SeenCar* car : near) {
      const auto user = road.measure(*car);
      if (user) (user->to_m > self.from_m ? ahead_ : behind_).push_back(*user);
    }
    std::ranges::sort(ahead_, {}, &RoadUser::from_m);
    const auto first = std::ranges::find_if(ahead_, [&](const RoadUser& user) {
      return bars_our_lane(user) && (user.from_m > 0 || bars_the_other_lane(self));
    });
    if (first == ahead_.end()) return;
    first_ = &*first;
    opposing_ = car_in_the_way_of_passing();
  }

  /// Cars that never move are parked. The head of the queue is the first to find that out.
  bool holds(QueueMark& mark, double range_m) const {
    constexpr int patient_turns = 8;
    constexpr double stirring_speed = 0.2;
    const auto stirs = [](const RoadUser& user) { return user.car->speed() > stirring_speed; };
    if (opposing_ == nullptr || opposing_ == first_) {
      const auto facing_us = std::ranges::find_if(ahead_, &RoadUser::is_opposing);
      const RoadUser* watched = opposing_ != nullptr        ? opposing_
                                : facing_us == ahead_.end() ? nullptr
                                                            : &*facing_us;
      if (watched != nullptr && stirs(*watched))
        std::tie(mark.car, mark.moved_turn) = std::pair(watched->car->id, seen_.turn);
      return opposing_ != nullptr && mark.car == opposing_->car->id && first_->from_m < range_m &&
             seen_.turn - mark.moved_turn <= patient_turns;
    }
    const std::span involved(ahead_.data(), opposing_ + 1);
    if (mark.car != opposing_->car->id || std::ranges::any_of(involved, stirs))
      std::tie(mark.car, mark.moved_turn) = std::pair(opposing_->car->id, seen_.turn);
    const auto queued = std::ranges::count_if(
        involved, [](const RoadUser& user) { return user.car->drivable() && !user.is_opposing(); });
    return first_->from_m < range_m && seen_.turn - mark.moved_turn <= patient_turns * (1 + queued);
  }

  std::optional<sim::Move> take_place(Navigator& navigator) const {
    constexpr double worth_driving_m = 3;
    constexpr double moving_over_m = 5;
    constexpr double lined_up_cosine = 0.96;
    const double gap_m = first_->from_m - self_.to_m;
    const double place_m = waiting_place_by(gap_m - waiting_gap_m - still_to_queue_m());
    if (place_m > worth_driving_m || seen_.self.speed() > queueing_speed) return drive_to(place_m);
    const bool in_lane = !bars_the_other_lane(self_) && self_.facing > lined_up_cosine;
    const bool bars_the_road = must_stay_clear(0);
    if (in_lane && !bars_the_road && gap_m > least_waiting_gap_m) return halt(seen_);
    if (!bars_the_road && gap_m > least_waiting_gap_m + moving_over_m)
      return drive_to(gap_m - least_waiting_gap_m - 1);
    const auto behind_m = free_place_behind(place_m, in_lane);
    if (!behind_m) return halt(seen_);
    // Two cars that have backed out of a corner must not set off into it together.
    constexpr int longest_pause_turns = 7;
    const auto pause_turns =
        opposing_ == first_ ? seen_.dice("pause").below(longest_pause_turns) : 0;
    navigator.giving_way = {.to = opposing_->car->id,
                            .way = {road_.in_lane(*behind_m)},
                            .since_turn = seen_.turn,
                            .patient_turns = static_cast<int>(pause_turns)};
    return std::nullopt;
  }

  void explain() const {
    seen_.explain("queue", [&] {
      return fmt::format("car {} is in its lane, and car {} comes the other way", first_->car->id,
                         opposing_->car->id);
    });
  }

 private:
  bool bars_our_lane(const RoadUser& user) const {
    // Of two cars that come to one gap, it is in the lane of only one.
    const double spare_m = user.room_right_m > user.room_left_m ? 0 : lane_spare_m;
    return user.car->speed() < queueing_speed &&
           (user.room_right_m < seen_.vehicle.chassis->width_m + spare_m ||
            (user.car->drivable() && !user.is_opposing() && road_.is_a_corner(user.from_m)));
  }
  bool bars_the_other_lane(const RoadUser& user) const {
    const content::Catalogue& catalogue = seen_.setting.catalogue;
    return user.room_left_m <
           lane_spare_m +
               std::ranges::max(catalogue.chassis, {}, &content::Chassis::width_m).width_m;
  }

  /// Null if the car can pass all that stands in its lane, and get back into it.
  const RoadUser* car_in_the_way_of_passing() const {
    constexpr double passing_s = 5;
    const double length_m = seen_.vehicle.chassis->length_m;
    const bool has_pulled_out = bars_the_other_lane(self_) && first_->from_m < length_m;
    const double slot_m = (has_pulled_out ? 1.2 : 1.7) * length_m;
    double end_m = first_->to_m;
    for (const RoadUser& user : ahead_) {
      // The gap before a car that queues is that car's own.
      if (bars_our_lane(user) && user.from_m < end_m + waiting_gap_m + 2 * length_m)
        end_m = std::max(end_m, user.to_m);
    }
    const double back_in_lane_m = end_m + slot_m;
    const RoadUser* found = nullptr;
    for (const RoadUser& user : ahead_) {
      const double coming_m = has_pulled_out ? 0 : passing_s * user.car->speed();
      if (!user.is_opposing() || user.from_m < 0 || user.from_m - coming_m > back_in_lane_m)
        continue;
      if (&user != first_) return &user;
      // Two cars that are still rolling can move over for each other.
      const bool is_across = user.facing > -0.5;
      if (is_across || (seen_.self.speed() < moving_speed && user.from_m < waiting_gap_m))
        found = &user;
    }
    return found;
  }

  /// The room that the cars ahead, which have yet to stop, will take.
  double still_to_queue_m() const {
    double room_m = 0;
    for (const RoadUser* user = ahead_.data(); user != first_; ++user) {
      if (!user->is_opposing() && user->car->speed() >= queueing_speed)
        room_m += waiting_gap_m + user->to_m - user->from_m;
    }
    return room_m;
  }

  /// A car that stood there would bar the whole road.
  bool must_stay_clear(double ahead_m) const {
    const auto narrows_it = [&](const RoadUser& user) {
      return !user.car->drivable() && !bars_our_lane(user) &&
             ahead_m > user.from_m - waiting_gap_m && ahead_m < user.to_m + waiting_gap_m;
    };
    return road_.is_a_corner(ahead_m) || std::ranges::any_of(ahead_, narrows_it) ||
           std::ranges::any_of(behind_, narrows_it);
  }

  double waiting_place_by(double ahead_m) const {
    while (ahead_m > -seen_behind_m && must_stay_clear(ahead_m)) ahead_m -= 2;
    return ahead_m;
  }

  /// A car that is in its lane stays before those behind it, which will back in their turn.
  std::optional<double> free_place_behind(double wanted_m, bool in_lane) const {
    constexpr double least_m = 4;
    const double length_m = seen_.vehicle.chassis->length_m;
    if (in_lane) {
      for (const RoadUser& user : behind_) {
        if (bars_our_lane(user)) wanted_m = std::max(wanted_m, user.to_m + length_m);
      }
      return wanted_m < -least_m ? std::optional(wanted_m) : std::nullopt;
    }
    for (double place_m = waiting_place_by(std::min(wanted_m, -1.5 * length_m));
         place_m > -seen_behind_m; place_m = waiting_place_by(place_m - 1)) {
      const auto takes_it = [&](const RoadUser& user) {
        return bars_our_lane(user) && user.from_m < place_m + 1.2 * length_m &&
               user.to_m > place_m - 0.7 * length_m;
      };
      if (std::ranges::none_of(behind_, takes_it) && std::ranges::none_of(ahead_, takes_it))
        return place_m;
    }
    return std::nullopt;
  }

  sim::Move drive_to(double place_m) const {
    constexpr double spacing_m = 3;
    constexpr double closing_up_speed = 6;
    std::vector<CoursePoint> course;
    const double end_m = std::max(place_m, 0.0) + 2 * seen_.self.speed() + spacing_m;
    for (int i = 0; i * spacing_m <= end_m; ++i) {
      course.push_back(
          {road_.in_lane(i * spacing_m).position,
           i * spacing_m < place_m ? std::max(seen_.self.speed(), closing_up_speed) : 0});
    }
    return drive_course(seen_, course);
  }

  const Situation& seen_;
  const TwoLanes& road_;
  RoadUser self_;
  std::vector<RoadUser> ahead_;  ///< or beside us; the nearest first
  std::vector<RoadUser> behind_;
  const RoadUser* first_ = nullptr;  ///< that bars our lane
  const RoadUser* opposing_ = nullptr;
};

}  // namespace

std::optional<sim::Move> queue(const Situation& seen, Navigator& navigator, Vec2 aim,
                               double range_m) {
  constexpr double along_cosine = 0.75;
  const Vec2 here = seen.self.position();
  if (seen.atlas.map().paths.empty() || seen.vehicle.min_speed > 0 ||
      !seen.driver.two_second_check ||
      seen.atlas.fields().clear_radius(here) > widest_two_lanes_m / 2) {
    return std::nullopt;
  }
  std::vector<const sim::SeenCar*> near = seen.view.cars_in(around(here, seen_ahead_m));
  std::erase_if(near, [&](const sim::SeenCar* car) { return !sim::can_collide(seen.self, *car); });
  if (std::ranges::none_of(near, &sim::SeenCar::drivable)) return std::nullopt;

  const TwoLanes road(seen);
  const auto self = road.measure(seen.self);
  if (!self || self->facing < along_cosine || !road.is_narrow_and_walled() ||
      road.ahead_m(aim).value_or(dot(aim - here, road.at(0).tangent)) < 0) {
    return std::nullopt;
  }
  navigator.queue.two_lanes_turn = seen.turn;
  const Queue line(seen, road, *self, near);
  if (!line.holds(navigator.queue, range_m)) return std::nullopt;
  navigator.manoeuvre.reset();
  navigator.headway = navigator.jam = {here, aim, seen.turn};
  const auto move = line.take_place(navigator);
  if (move) line.explain();
  return move;
}

}  // namespace wreckon::ai::navigation
