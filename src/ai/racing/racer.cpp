#include "wreckon/ai/racer.hpp"

#include <fmt/format.h>

#include "crossing.hpp"
#include "piloting/lookout.hpp"
#include "tactics.hpp"

namespace wreckon::ai {
namespace racing {
namespace {

using piloting::Choice;
using piloting::Intent;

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
double speed_in_a_crowd(const Runner& self, std::span<const Rival> rivals) {
  constexpr double passing_speed = 6;
  constexpr double grip_share = 0.3;
  if (self.crowding() == 0) return infinity;
  double most = infinity;
  for (const Rival& rival : rivals) {
    if (rival.ahead_m < 0) continue;
    const double room_m = std::max(0.0, rival.gap_m - std::max(0.0, rival.closing_speed));
    const double faster = std::sqrt(square(passing_speed / self.crowding()) +
                                    2 * grip_share * self.vehicle().grip * room_m);
    most = std::min(most, rival.runner.car().speed() + faster);
  }
  return most;
}

/// One racing driver's thinking in one turn.
class Racer {
 public:
  Racer(const Situation& seen, const Runner& self, std::span<const Competitor> field,
        double most_speed)
      : seen_(seen),
        self_(self),
        traffic_(traffic_around(seen, self, field)),
        tactic_(choose_tactic(seen, self, traffic_, field.size() == 1)),
        lookout_(seen,
                 {traffic_.obstacles, std::lerp(wary_margin_m, bold_margin_m, self.aggression())}),
        line_(self.way(tactic_.lane, tactic_.freedom)),
        crowd_speed_(std::min(most_speed, speed_in_a_crowd(self, traffic_.rivals))) {
    if (tactic_.contact) tactic_.rival->obstacle->heeded = 0;
  }

  sim::Move drive() {
    const Intent wish = first_wish();
    Choice choice = lookout_.weigh(wish);
    const auto threat = choice.threats.worst();
    if (choice.troubled() && choice.in_the_way() == nullptr) leave_more_room(choice);
    if (choice.in_the_way() != nullptr && choice.troubled()) find_a_way_past(choice);
    if (choice.in_danger()) lookout_.evade(choice);

    lookout_.explain(
        choice, choice.intent.name == wish.name && !choice.in_danger() ? std::nullopt : threat);
    if (seen_.explanation != nullptr) {
      std::string& why = seen_.explanation->why;
      why += fmt::format("; aggression {:.2f}", self_.aggression());
      if (tactic_.rival != nullptr)
        why += fmt::format("; racing car {}", tactic_.rival->runner.car().id);
    }
    return choice.plan.move;
  }

 private:
  Intent along(std::string_view name, const piloting::Way& way, double shift_m) const {
    // Keeping behind a car rests on its forecast, and so is a part of the two-second check.
    const bool careful = seen_.driver.two_second_check && !tactic_.contact;
    const piloting::Obstacle* leader =
        careful ? leader_on(way, shift_m, self_, traffic_.rivals) : nullptr;
    return {
        .name = name,
        .way = &way,
        .shift_m = shift_m,
        .swerve = easy_swerve,
        .pace = traffic_.on_left != nullptr || traffic_.on_right != nullptr ? side_by_side_pace : 1,
        .most_acceleration = careful ? crowd_speed_ - seen_.self.speed() : infinity,
        .behind = leader,
        .gap_m = gap_behind(leader)};
  }

  /// A driver answers the car ahead a turn late, so each in a close train must brake harder than
  /// the one before. Far down a train, or with no room to dodge, it leaves time for that.
  double gap_behind(const piloting::Obstacle* leader) const {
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
  Intent giving_way(Intent intent, const piloting::Obstacle* obstacle) const {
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
    lookout_.consider(intents, choice);
  }

  /// Tries waiting, holding its line, the other lanes, and going round outside them.
  void find_a_way_past(Choice& choice) {
    const piloting::Obstacle* in_the_way = choice.in_the_way();
    const piloting::Way& left = left_.emplace(self_.way(left_lane));
    const piloting::Way& right = right_.emplace(self_.way(right_lane));
    const auto dodge = [&](std::string_view name, const piloting::Way& way, double shift_m) {
      Intent intent = along(name, way, shift_m);
      intent.swerve = dodging_swerve;
      intent.reluctance_m = std::lerp(3.0, 1.0, self_.aggression()) + std::abs(shift_m) / 2;
      return intent;
    };
    const piloting::Way& near = self_.lane() > 0 ? left : right;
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
    lookout_.consider(intents, choice);
  }

  const Situation& seen_;
  const Runner& self_;
  Traffic traffic_;
  Tactic tactic_;
  piloting::Lookout lookout_;
  piloting::Way line_;
  double crowd_speed_;
  std::optional<piloting::Way> left_;
  std::optional<piloting::Way> right_;
};

/// A car that can still drive off, and is just ahead of `car`. Null if there is none.
const sim::Car* queueing_behind(const Situation& seen, const sim::Car& car) {
  const Box body = sim::body_of(seen.setting.catalogue, car);
  const Box ahead{body.centre + body.facing * (body.half_length + queueing_reach_m / 2),
                  body.facing, queueing_reach_m / 2, body.half_width};
  const auto found = std::ranges::find_if(seen.view.cars, [&](const sim::Car* other) {
    return other != &car && other->drivable() &&
           distance(other->position(), ahead.centre) < 2 * queueing_reach_m &&
           overlaps(ahead, sim::body_of(seen.setting.catalogue, *other));
  });
  return found != seen.view.cars.end() ? *found : nullptr;
}

/// A car that is slow but getting on, as on the grid or in a hairpin, needs no rescue. In a queue,
/// the head looks for a route first, then the car behind it, and the rest wait for them.
bool needs_a_route(const Situation& seen, int stalled_turns) {
  constexpr int worrying_turns = 3;
  constexpr int longest_queueing_turns = 25;
  if (stalled_turns < worrying_turns) return false;
  const sim::Car* ahead = queueing_behind(seen, seen.self);
  if (ahead == nullptr) return true;
  const bool in_line =
      std::cos(ahead->motion.pose.heading - seen.self.motion.pose.heading) > in_line_cosine;
  return stalled_turns >= longest_queueing_turns &&
         !(in_line && queueing_behind(seen, *ahead) != nullptr);
}

}  // namespace
}  // namespace racing

sim::Move drive_race(const Situation& seen, std::span<const Competitor> field,
                     Navigator& navigator) {
  const racing::Runner self(seen, seen.self, field);
  const double most_speed = racing::speed_before_a_crossing(seen, self, field);
  const int stalled_turns = std::isinf(most_speed) ? field[seen.self.id - 1].stalled_turns : 0;
  if (navigator.manoeuvre || !self.is_on_course() || racing::needs_a_route(seen, stalled_turns)) {
    if (const auto move = recover(seen, navigator, self.rejoin())) return *move;
  }
  return racing::Racer(seen, self, field, most_speed).drive();
}

}  // namespace wreckon::ai
