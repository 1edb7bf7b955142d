#include "wreckon/ai/racer.hpp"

#include <fmt/format.h>

#include "crossing.hpp"
#include "diversions.hpp"
#include "route_choice.hpp"
#include "steering/plan_chooser.hpp"
#include "tactics.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::ai {
namespace racing {
namespace {

using steering::Choice;
using steering::Intent;

// The gap that drivers of no aggression and of full aggression keep from other cars.
constexpr double wary_margin_m = 0.5;
constexpr double bold_margin_m = 0.2;
// The gap to a car ahead is this, plus this long at the car's speed.
constexpr double following_gap_m = 6.5;
constexpr double following_gap_s = 0.02;
// It is longer in a crowd and on a narrow road, and is opened by only so much at a time.
constexpr double crowded_gap_s = 1.3;
constexpr double narrow_gap_s = 0.5;
constexpr double dropping_back_m = 10;
// How far a driver of no skill misses its line, and misjudges its speed, from turn to turn.
constexpr double wander_m = 0.2;
constexpr double misjudged_pace = 0.03;
// The share of grip for a change of lane that is chosen, and for one that is forced.
constexpr double easy_swerve = 0.26;
constexpr double dodging_swerve = 0.35;
// Off the grid, a car drifts over to its lane rather than darting there.
constexpr double easy_approach_m = 25;
// Shares of its usual speeds.
constexpr double lifting_pace = 0.95;
constexpr double side_by_side_pace = 0.96;
// How far a driver moves over when its plan passes too near a wall.
constexpr double nudge_m = 0.35;
// The gap left when going round the outside of a car that is in its lane.
constexpr double passing_gap_m = 1.4;
constexpr double queueing_reach_m = 10;
constexpr double in_line_cosine = 0.8;

/// In a crowd any car may change lanes, so a driver passes none of them much faster than it goes.
double speed_in_a_crowd(const Situation& seen, const Runner& self, std::span<const Rival> rivals) {
  constexpr double passing_speed = 6;
  if (self.crowding() == 0) return infinity;
  double most = infinity;
  for (const Rival& rival : rivals) {
    if (rival.ahead_m < 0) continue;
    most = std::min(most, steering::speed_to_pass(seen, rival.runner.car(), rival.gap_m,
                                                  passing_speed / self.crowding()));
  }
  return most;
}

/// Whether anything stands or comes the other way, for which the car may have to stop.
bool has_to_see_far(const LookAhead& look) {
  const Vec2 own = look.seen().self.motion.velocity;
  return std::ranges::any_of(look.obstacles(), [&](const Obstacle& obstacle) {
    return !obstacle.is_moving() ||
           dot(obstacle.car->motion.velocity, own) < length_squared(own) / 2;
  });
}

/// One racing driver's thinking in one turn.
class Racer {
 public:
  Racer(const Situation& seen, const Runner& self, std::span<const Competitor> field,
        double most_speed, std::string_view speed_reason)
      : seen_(seen),
        self_(self),
        field_(field),
        look_(seen),
        traffic_(traffic_around(look_, self, field)),
        tactic_(choose_tactic(seen, self, traffic_, field.size() == 1)),
        reach_m_(has_to_see_far(look_) ? reach_of(seen) : 0),
        line_(self.line(tactic_.lane, tactic_.freedom, reach_m_)),
        chooser_(look_, line_, {}, std::lerp(wary_margin_m, bold_margin_m, self.aggression()),
                 true),
        crowd_speed_(std::min(most_speed, speed_in_a_crowd(seen, self, traffic_.rivals))),
        crowd_reason_(crowd_speed_ == most_speed ? speed_reason : "the crowd ahead") {
    if (tactic_.contact) look_.ignore(tactic_.rival->runner.car().id);
  }

  sim::Move drive() {
    if (meets_a_car()) return drive_past_it();
    const Choice wish = chooser_.weigh(first_wish());
    Choice choice = wish;
    if (choice.troubled() && chooser_.in_the_way(choice) == nullptr) leave_more_room(choice);
    if (choice.troubled()) chooser_.pass(choice);
    if (choice.troubled() && chooser_.in_the_way(choice) != nullptr) find_a_way_past(choice);
    if (choice.in_danger()) chooser_.evade(choice);

    // What it brakes for may lie beyond the line that it plans on.
    std::optional<ReferenceLine> whole_line;
    if (seen_.explanation != nullptr) {
      choice.intent.line =
          &whole_line.emplace(self_.line(tactic_.lane, tactic_.freedom, 2 * reach_of(seen_)));
    }
    const sim::Move move = chooser_.decide(wish, choice);
    if (seen_.explanation != nullptr) {
      std::string& why = seen_.explanation->why;
      why += fmt::format("; aggression {:.2f}", self_.aggression());
      if (tactic_.rival != nullptr)
        why += fmt::format("; racing car {}", tactic_.rival->runner.car().id);
    }
    return move;
  }

 private:
  bool meets_a_car() const {
    return reach_m_ > 0 &&
           std::ranges::any_of(
               steering::meetings_on(line_, look_).each, [&](const steering::Meeting& meeting) {
                 // Where the circuit crosses itself, the others are still racing.
                 return !Runner(seen_, *meeting.obstacle->car, field_).is_on_course();
               });
  }

  /// While a car comes the other way, a racer is ordinary traffic.
  sim::Move drive_past_it() const {
    std::vector<CoursePoint> course;
    for (const ReferencePoint& point : line_.points().subspan(line_.start().point)) {
      course.push_back({point.position, point.speed});
    }
    return drive_course(seen_, course, {.speed_reason = {}});
  }

  Intent along(std::string_view name, const ReferenceLine& line, double shift_m) const {
    // Keeping behind a car rests on its forecast, and so is a part of the two-second check.
    const bool careful = seen_.driver.two_second_check && !tactic_.contact;
    const Obstacle* leader = careful ? leader_on(line, shift_m, self_, traffic_.rivals) : nullptr;
    return {
        .name = name,
        .line = &line,
        .shift_m = shift_m,
        .swerve = easy_swerve,
        .pace = traffic_.on_left != nullptr || traffic_.on_right != nullptr ? side_by_side_pace : 1,
        .most_speed = careful ? crowd_speed_ : infinity,
        .speed_reason = crowd_reason_,
        .behind = leader,
        .gap_m = gap_behind(leader)};
  }

  /// A driver answers the car ahead a turn late, so each in a close train must brake harder than
  /// the one before. Far down a train, or with no room to dodge, it leaves time for that.
  double gap_behind(const Obstacle* leader) const {
    const double speed = seen_.self.speed();
    const double close_m = following_gap_m + following_gap_s * speed;
    const auto rival = std::ranges::find(traffic_.rivals, leader, &Rival::obstacle);
    if (rival == traffic_.rivals.end()) return close_m;
    const double spare_s = std::max(self_.crowding() * crowded_gap_s,
                                    self_.has_room_beside(rival->runner) ? 0 : narrow_gap_s);
    return std::clamp(rival->gap_m + dropping_back_m, close_m, close_m + spare_s * speed);
  }

  Intent first_wish() const {
    Dice slips = seen_.dice("precision");
    const double sloppiness = 1 - seen_.driver.skill;
    Intent wish = along(tactic_.name, line_, sloppiness * wander_m * slips.uniform(-1, 1));
    wish.approach_m = easy_approach_m;
    wish.pace += sloppiness * misjudged_pace * slips.uniform(-1, 1);
    if (tactic_.yields) wish.behind = tactic_.rival->obstacle;
    if (tactic_.contact) wish.swerve = dodging_swerve;
    return wish;
  }

  /// Of two cars that are in each other's way, it is the one behind that waits.
  Intent giving_way(Intent intent, const Obstacle* obstacle) const {
    const auto rival = std::ranges::find(traffic_.rivals, obstacle, &Rival::obstacle);
    if (obstacle != nullptr && (rival == traffic_.rivals.end() || rival->ahead_m > 0)) {
      intent.name = "wait";
      intent.behind = obstacle;
    } else {
      intent.name = "lift";
      intent.pace *= lifting_pace;
    }
    return intent;
  }

  /// Tries the same line a little slower, and a little to either side.
  void leave_more_room(Choice& choice) const {
    std::vector<Intent> intents;
    intents.reserve(sim::flights_at_once);
    for (const double pace : {1.0, (1 + lifting_pace) / 2, lifting_pace}) {
      for (const double shift_m : {0.0, -nudge_m, nudge_m}) {
        if (pace == 1 && shift_m == 0) continue;
        Intent& intent = intents.emplace_back(choice.intent);
        intent.pace *= pace;
        intent.shift_m += shift_m;
        intent.reluctance_m += std::abs(shift_m);
        if (pace < 1) intent.name = "lift";
      }
    }
    chooser_.consider(intents, choice);
  }

  /// Tries waiting, holding its line, the other lanes, and going round outside them.
  void find_a_way_past(Choice& choice) {
    const Obstacle* in_the_way = chooser_.in_the_way(choice);
    const ReferenceLine& left = left_.emplace(self_.line(left_lane, 0, reach_m_));
    const ReferenceLine& right = right_.emplace(self_.line(right_lane, 0, reach_m_));
    const auto dodge = [&](std::string_view name, const ReferenceLine& line, double shift_m) {
      Intent intent = along(name, line, shift_m);
      intent.swerve = dodging_swerve;
      intent.reluctance_m = std::lerp(3.0, 1.0, self_.aggression()) + std::abs(shift_m) / 2;
      return intent;
    };
    const ReferenceLine& near = self_.lane() > 0 ? left : right;
    const Intent hold = dodge("hold", near, near.settling_offset_m(seen_.self.motion.velocity));
    std::vector<Intent> intents{giving_way(choice.intent, in_the_way), hold,
                                giving_way(hold, in_the_way)};

    // No driver moves over on a car that is beside it.
    const double wide_m = seen_.vehicle.chassis->width_m + passing_gap_m;
    const bool one_sided = (traffic_.on_left == nullptr) != (traffic_.on_right == nullptr);
    const double outward_m = one_sided ? wide_m / 3 : wide_m;
    if (traffic_.on_left == nullptr) {
      intents.push_back(dodge("go left", left, 0));
      intents.push_back(dodge("go wide left", left, outward_m));
    }
    if (traffic_.on_right == nullptr) {
      intents.push_back(dodge("go right", right, 0));
      intents.push_back(dodge("go wide right", right, -outward_m));
    }
    chooser_.consider(intents, choice);
  }

  const Situation& seen_;
  const Runner& self_;
  std::span<const Competitor> field_;
  LookAhead look_;
  Traffic traffic_;
  Tactic tactic_;
  double reach_m_;
  ReferenceLine line_;
  steering::PlanChooser chooser_;
  double crowd_speed_;
  std::string_view crowd_reason_;
  std::optional<ReferenceLine> left_;
  std::optional<ReferenceLine> right_;
};

/// The car or wreck that is just ahead of `car`. Null if there is none.
const sim::SeenCar* just_ahead_of(const Situation& seen, const sim::SeenCar& car) {
  const Box body = sim::body_of(seen.setting.catalogue, car);
  const Box ahead{body.centre + body.facing * (body.half_length + queueing_reach_m / 2),
                  body.facing, queueing_reach_m / 2, body.half_width};
  const sim::SeenCar* nearest = nullptr;
  double least_m = 2 * queueing_reach_m;
  for (const sim::SeenCar* other : seen.view.cars) {
    const double apart_m = distance(other->position(), car.position());
    if (other != &car && apart_m < least_m && sim::can_collide(car, *other) &&
        overlaps(ahead, sim::body_of(seen.setting.catalogue, *other))) {
      std::tie(nearest, least_m) = std::pair(other, apart_m);
    }
  }
  return nearest;
}

/// A car that is slow but getting on, as on the grid or in a hairpin, needs no rescue. In a queue,
/// the head looks for a route first, then the car behind it, and the rest wait for them.
bool needs_a_route(const Situation& seen, const Runner& self, std::span<const Competitor> field,
                   int stalled_turns) {
  constexpr int worrying_turns = 3;
  constexpr int longest_queueing_turns = 25;
  constexpr double parked_speed = 0.01;
  // In a crowd, standing is usual, and a manoeuvre gets in everyone's way.
  const bool crowded = self.crowding() > 0;
  const bool stands = !crowded && seen.self.speed() < parked_speed;
  if (stalled_turns < worrying_turns && !stands) return false;
  const sim::SeenCar* ahead = just_ahead_of(seen, seen.self);
  if (ahead == nullptr || !ahead->drivable()) return true;
  if (stalled_turns < worrying_turns) return false;
  const sim::SeenCar* beyond = just_ahead_of(seen, *ahead);
  // A car that stands with nothing in its way is parked, and is the head of no queue.
  if (!crowded && beyond == nullptr && ahead->speed() < parked_speed &&
      self.has_room_beside(Runner(seen, *ahead, field))) {
    return true;
  }
  const bool in_line =
      std::cos(ahead->motion.pose.heading - seen.self.motion.pose.heading) > in_line_cosine;
  return stalled_turns >= longest_queueing_turns &&
         !(in_line && beyond != nullptr && beyond->drivable());
}

}  // namespace
}  // namespace racing

sim::Move drive_race(const Situation& seen, std::span<Competitor> field, Navigator& navigator) {
  Competitor& own = field[seen.self.id - 1];
  if (own.parked) return halt(seen);
  racing::choose_route(seen, field);
  if (const auto move = racing::divert(seen, own, navigator)) return *move;

  const racing::Runner self(seen, seen.self, field);
  const bool running_off = !seen.self.active() && !seen.atlas.course().graph().loop;
  if (running_off && (self.is_at_the_end() || !self.is_on_course())) return halt(seen);
  const double crossing_speed = racing::speed_before_a_crossing(seen, self, field);
  const bool means_to_go = std::isinf(crossing_speed) && !running_off;
  if (navigator.manoeuvre || navigator.giving_way || !self.is_on_course() ||
      (means_to_go && racing::needs_a_route(seen, self, field, own.stalled_turns))) {
    if (const auto move = recover(seen, navigator, self.rejoin())) return *move;
  } else if (own.stalled_turns > 0 && seen.self.speed() < moving_speed) {
    if (const auto move = make_room(seen, navigator, self.rejoin().position)) return *move;
  }
  const double stopping_speed = racing::speed_before_a_stop(seen, own);
  return racing::Racer(seen, self, field, std::min(crossing_speed, stopping_speed),
                       stopping_speed < crossing_speed ? "its stop ahead"
                                                       : "waiting for its turn at the crossing")
      .drive();
}

}  // namespace wreckon::ai
