#include "check.hpp"

#include <fmt/format.h>

#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::ai::piloting {
namespace {

constexpr double dangerous_contest = 0.25;
constexpr double worrying_contest = 0.02;
constexpr std::size_t checked_slices = 2 * slices;

// Costs are in metres of progress, in steps so wide that the worse kind of trouble decides.
constexpr double crash_cost = 3000;
constexpr double trap_cost = 400;
constexpr double contested_cost = 60;
constexpr double mirror_contested = 2;
constexpr double tie_m = 0.05;

// Faster than this, the rear tyres have let go.
constexpr double safe_skid_speed = 1;
constexpr double skid_cost = 60;
// A car right behind must miss us, but we do not brake in its face for nothing.
constexpr double tailing_share = 0.3;

constexpr double swerve_grip_share = 0.6;
constexpr double tailgating_contest = 0.1;
constexpr double reserve_brake_share = 0.9;
constexpr double tailgating_gap_m = 2;
// How hard a rival may depart from its forecast during this turn, in m/s².
constexpr double doubt_along = 6;
constexpr double doubt_across = 1.6;
// Space that is contested in the second turn can still be given up.
constexpr double second_turn_share = 0.25;

/// The share of its progress that a driver gives up to miss a hazard. It is below one, so a road
/// that is mined from wall to wall is crossed in the end.
double dread_of(content::WeaponKind kind) {
  return kind == content::WeaponKind::oil ? 0.3 : kind == content::WeaponKind::spikes ? 0.6 : 0.8;
}

Box placed(const Spot& spot, double half_length, double half_width) {
  return {spot.position, spot.facing, half_length, half_width};
}

Vec2 step_in(const Trace& trace, std::size_t slice) {
  return trace[slice].position - trace[slice - 1].position;
}

double time_of(std::size_t slice) { return static_cast<double>(slice) * sim::slice_s; }

}  // namespace

bool Choice::troubled() const {
  return plan.skid_speed > safe_skid_speed || crash || trap || hazard ||
         (rival && contested > worrying_contest);
}

bool Choice::in_danger() const {
  return crash || trap || hazard || (rival && contested > dangerous_contest);
}

Lookout::Lookout(const Situation& seen, std::span<const Obstacle> obstacles, double margin_m)
    : seen_(seen),
      obstacles_(obstacles),
      margin_m_(margin_m),
      body_(sim::body_of(*seen.vehicle.chassis, seen.self.motion.pose)) {}

std::optional<Threat> Lookout::first_wall(const Trace& trace, std::size_t from,
                                          std::size_t to) const {
  constexpr std::size_t slices_per_query = 5;
  // The first turn is exact, and needs a little room. Later ones can still be corrected.
  constexpr std::array<double, turns_planned> room_m{0.06, -0.05, -0.3};
  constexpr double creeping_m = 0.5;
  for (std::size_t first = from; first < to; first += slices_per_query) {
    const double step_m = length(step_in(trace, first + 1));
    // A slow car may be touching a wall already, and must be free to pull away from it.
    const double room = step_m < creeping_m ? -0.01 : room_m[first / slices];
    const double half_length = std::max(body_.half_length, step_m / 2) + room;
    std::array<Box, slices_per_query> bodies;
    Aabb area;
    for (std::size_t i = 0; i < slices_per_query; ++i) {
      bodies[i] = placed(trace[first + 1 + i], half_length, body_.half_width + room);
      area = merge(area, bounds_of(bodies[i]));
    }
    std::size_t earliest = slices_per_query;
    Vec2 along_wall;
    seen_.setting.terrain.for_each_wall_in(area, [&](const content::Wall& wall) {
      for (std::size_t i = 0; i < earliest; ++i) {
        if (!overlaps(bodies[i], wall.segment)) continue;
        earliest = i;
        along_wall = unit(wall.segment.b - wall.segment.a);
      }
    });
    if (earliest < slices_per_query) {
      const std::size_t slice = first + 1 + earliest;
      return Threat{nullptr, time_of(slice),
                    std::abs(cross(along_wall, step_in(trace, slice))) / sim::slice_s};
    }
  }
  return std::nullopt;
}

/// A car is trapped if, after two turns, it can neither go on as planned nor stop in a line.
std::optional<Threat> Lookout::dead_end(const Intent& intent, const Plan& plan) const {
  const Spot& end = plan.trace[checked_slices];
  const double speed = speed_in(plan.trace, checked_slices);
  const Way& way = *intent.way;
  const double grip = way.marks()[way.mark_at(plan.checked_to_m, way.start().mark)].grip;
  const double stopping_m =
      body_.half_length + square(speed) / (2 * std::min(grip, seen_.vehicle.chassis->brake));
  const bool can_go_on = plan.checked_to_m + stopping_m < way.clear_m &&
                         !first_wall(plan.trace, checked_slices, plan.trace.size() - 1);
  if (can_go_on) return std::nullopt;
  const auto hit =
      seen_.setting.terrain.raycast({end.position, end.position + end.facing * stopping_m});
  if (!hit) return std::nullopt;
  return Threat{nullptr, turns_planned, speed * std::sqrt(1 - *hit)};
}

/// How much too close the plan leaves the car, after this turn, to stay behind the one ahead by
/// braking alone. A gap in the next lane may have closed by then.
double Lookout::tailgating_m(const Obstacle& obstacle, const Choice& choice) const {
  const Way& way = *choice.intent.way;
  const Place own = way.locate(choice.plan.trace[slices].position, way.start().mark);
  const Place its = way.locate(obstacle.trace[slices].position, own.mark);
  double gap_m = its.distance_m - own.distance_m - body_.half_length - obstacle.half_length;
  const bool in_line =
      std::abs(its.offset_m - own.offset_m) < body_.half_width + obstacle.half_width + margin_m_;
  if (!in_line || gap_m < 0) return 0;
  const Mark& mark = way.marks()[own.mark];
  double speed = speed_in(choice.plan.trace, slices);
  const double braking =
      reserve_brake_share * std::clamp(nav::spare_grip(mark.grip, square(speed) * mark.curvature),
                                       mark.grip / 3,
                                       std::max(mark.grip / 3, seen_.vehicle.chassis->brake));
  double least_m = gap_m;
  for (std::size_t slice = slices + 1; slice < obstacle.trace.size(); ++slice) {
    speed = std::max(0.0, speed - braking * sim::slice_s);
    gap_m += (speed_in(obstacle.trace, slice) - speed) * sim::slice_s;
    least_m = std::min(least_m, gap_m);
  }
  return std::max(0.0, margin_m_ + tailgating_gap_m - least_m);
}

void Lookout::check_against(const Obstacle& obstacle, Choice& choice) const {
  constexpr double longest_leap_m = 2;
  const Trace& own = choice.plan.trace;
  const bool driven = obstacle.car != nullptr && obstacle.car->drivable();
  const double doubt_s2 = driven ? 0.5 : 0;
  const double bodies_m = body_.radius() + length({obstacle.half_length, obstacle.half_width});
  const double near_m = bodies_m + margin_m_ + doubt_s2 * doubt_along;
  // Touching already is no crash; pressing on is.
  const double touching_m = std::min(
      0.0, separation(body_, placed(obstacle.trace[0], obstacle.half_length, obstacle.half_width)));

  double contested = 0;
  std::optional<Threat> first_contest;
  for (std::size_t slice = 1; slice <= obstacle.heeded; ++slice) {
    const Vec2 apart = obstacle.trace[slice].position - own[slice].position;
    const Vec2 closing = step_in(own, slice) - step_in(obstacle.trace, slice);
    if (length_squared(apart) > 2 * (square(near_m) + length_squared(closing))) continue;

    // Fast bodies are also tested between slices, so that none leaps through another.
    const double closing_m = length(closing);
    const int leaps = 1 + static_cast<int>(closing_m / longest_leap_m);
    const double doubt = doubt_s2 * square(std::min(time_of(slice), 1.0));
    const Box body = placed(own[slice], body_.half_length, body_.half_width);
    double gap_m = infinity;
    double spare_m = infinity;
    for (int leap = 0; leap < leaps; ++leap) {
      Box other = placed(obstacle.trace[slice], obstacle.half_length, obstacle.half_width);
      other.centre += closing * (static_cast<double>(leap) / leaps);
      const Box possible{other.centre, other.facing,
                         other.half_length + margin_m_ + doubt * doubt_along,
                         other.half_width + margin_m_ + doubt * doubt_across};
      spare_m = std::min(spare_m, separation(body, possible));
      if (spare_m < 0) gap_m = std::min(gap_m, separation(body, other));
    }
    if (spare_m >= 0) continue;

    const Threat threat{&obstacle, time_of(slice), closing_m / sim::slice_s};
    const auto keep_first = [&](std::optional<Threat>& kept) {
      if (!kept || threat.t < kept->t) kept = threat;
    };
    if (obstacle.hazard != nullptr) {
      if (!choice.hazard ||
          dread_of(obstacle.hazard->kind) > dread_of(choice.hazard->obstacle->hazard->kind)) {
        choice.hazard = threat;
      }
      return;
    }
    if (slice <= checked_slices) {
      keep_first(first_contest);
      contested -= spare_m * sim::slice_s * (slice <= slices ? 1 : second_turn_share);
    }
    if (gap_m < touching_m && !obstacle.tailing) {
      // What a driven car will do in its third turn is anyone's guess, unless it is closing fast.
      const bool can_brake = threat.closing_speed < seen_.vehicle.grip / (driven ? 1 : 2);
      if (slice <= checked_slices) {
        keep_first(choice.crash);
      } else if (!can_brake && obstacle.passing_side == 0) {
        keep_first(choice.trap);
      }
      break;
    }
  }

  if (driven && obstacle.passing_side == 0 && obstacle.heeded > checked_slices &&
      speed_in(obstacle.trace, 1) > 1) {
    const double short_m = tailgating_m(obstacle, choice);
    contested += tailgating_contest * short_m;
    if (short_m > 0 && !first_contest) first_contest = Threat{&obstacle, 2};
  }
  if (obstacle.passing_side != 0) {
    const auto apart = [&](std::size_t i) { return obstacle.trace[i].position - own[i].position; };
    std::size_t nearest = 1;
    for (std::size_t slice = 2; slice < own.size(); ++slice) {
      if (length_squared(apart(slice)) < length_squared(apart(nearest))) nearest = slice;
    }
    const Vec2 closing = apart(nearest - 1) - apart(nearest);
    const bool swerves_across = cross(closing, apart(nearest)) * obstacle.passing_side < 0;
    if (swerves_across && length(apart(nearest)) < 2 * near_m && choice.intent.reluctance_m > 0) {
      contested += mirror_contested;
    }
  }
  if (obstacle.tailing) {
    choice.cost += contested_cost * tailing_share * contested;
    return;
  }
  if (first_contest && contested > choice.contested) choice.rival = first_contest;
  choice.contested += contested;
}

double Lookout::cost_of(const Choice& choice) const {
  const auto harm = [](const Threat& threat) { return 1 + threat.closing_speed / 5; };
  double cost = choice.intent.reluctance_m - choice.plan.progress_m;
  if (choice.crash) {
    // A wall will certainly be there, and a crash in this turn cannot be taken back.
    const double certainty = choice.crash->obstacle == nullptr ? 2 : 1;
    const double urgency = choice.crash->t <= 1 ? 3 : 2.5 - choice.crash->t;
    cost += crash_cost * certainty * urgency * harm(*choice.crash);
  } else if (choice.trap) {
    cost += trap_cost * std::min(harm(*choice.trap), 3.5);
  }
  if (choice.hazard) {
    cost += dread_of(choice.hazard->obstacle->hazard->kind) * std::abs(choice.plan.progress_m);
  }
  return cost + contested_cost * choice.contested +
         skid_cost * std::max(0.0, choice.plan.skid_speed - safe_skid_speed);
}

Choice Lookout::check(const Intent& intent, const Plan& plan) const {
  Choice choice{intent, plan};
  if (seen_.driver.two_second_check) {
    choice.crash = first_wall(plan.trace, 0, checked_slices);
    for (const Obstacle& obstacle : obstacles_) check_against(obstacle, choice);
    if (!choice.crash && !choice.trap) choice.trap = dead_end(intent, plan);
  }
  choice.cost += cost_of(choice);
  return choice;
}

void Lookout::consider(std::span<const Intent> intents, Choice& best) const {
  std::array<Plan, sim::flights_at_once> plans;
  solve(seen_, intents, plans);
  Dice dice = seen_.dice("evasion");
  for (std::size_t i = 0; i < intents.size(); ++i) {
    const double luck_m = dice.uniform(0, tie_m);
    // Trouble only adds to a cost, so a plan that would lose without any needs no check.
    if (intents[i].reluctance_m - plans[i].progress_m + luck_m >= best.cost) continue;
    Choice choice = check(intents[i], plans[i]);
    choice.cost += luck_m;
    if (choice.cost < best.cost) best = choice;
  }
}

Choice Lookout::best_of(std::span<const Intent> intents) const {
  Choice best{.intent = intents.front(), .cost = infinity};
  consider(intents, best);
  return best;
}

void Lookout::evade(Choice& best) const {
  const Intent wish = best.intent;
  if (!best.troubled()) return;
  const Obstacle* in_the_way = best.threat().value_or(Threat{}).obstacle;
  const double brake = seen_.vehicle.chassis->brake;
  const auto variant = [&](double shift_m, double most_acceleration) {
    Intent intent = wish;
    intent.name = shift_m > 0 ? "swerve left" : shift_m < 0 ? "swerve right" : "brake";
    intent.shift_m += shift_m;
    intent.swerve = swerve_grip_share * seen_.vehicle.grip;
    intent.most_acceleration = most_acceleration;
    intent.reluctance_m += 0.5 + std::abs(shift_m) / 2;
    return intent;
  };
  const double lane_m = 2 * body_.half_width + margin_m_ + doubt_across;
  // Far from the way already, the car may do best to stay as far out as it is.
  const double out_m = wish.way->settling_offset_m(seen_.self.motion.velocity) - wish.shift_m;
  Intent wait = variant(0, in_the_way != nullptr ? infinity : 0);
  wait.behind = in_the_way;
  wait.gap_m = margin_m_ + doubt_along / 2;
  consider(
      std::array{wait, variant(0, -brake / 2), variant(out_m, infinity),
                 variant(lane_m / 3, infinity), variant(-lane_m / 3, infinity),
                 variant(lane_m, infinity), variant(-lane_m, infinity), variant(out_m, -brake)},
      best);

  const bool held_up = best.plan.progress_m < body_.half_length * 2;
  if (!best.crash && !best.trap && !held_up) return;
  const double crawl = seen_.self.speed() < brake / 2 ? brake / 4 : -brake / 3;
  consider(std::array{variant(out_m + lane_m / 2, crawl), variant(out_m - lane_m / 2, crawl),
                      variant(out_m + lane_m, crawl), variant(out_m - lane_m, crawl),
                      variant(out_m + 2 * lane_m, infinity), variant(out_m - 2 * lane_m, infinity),
                      variant(out_m + 4 * lane_m, crawl), variant(out_m - 4 * lane_m, crawl)},
           best);
}

void Lookout::explain(const Choice& chosen, const std::optional<Threat>& feared) const {
  Explanation* explanation = seen_.explanation;
  if (explanation == nullptr) return;
  for (const Obstacle& obstacle : obstacles_) {
    const Vec2 local = unrotate(obstacle.trace[0].position - body_.centre, body_.facing);
    explanation->saw.push_back(fmt::format("{} {:.0f} m {}, {:.0f} m {}", describe(obstacle),
                                           std::abs(local.x), local.x < 0 ? "behind" : "ahead",
                                           std::abs(local.y), local.y < 0 ? "right" : "left"));
  }
  explanation->look_ahead.clear();
  for (const Spot& spot : std::span(chosen.plan.trace).subspan(1, checked_slices)) {
    explanation->look_ahead.push_back({spot.position, heading_of(spot.facing)});
  }
  const double speed = speed_in(chosen.plan.trace, slices);
  seen_.explain(chosen.intent.name, [&] {
    if (!feared) return fmt::format("clear for two seconds, making {:.0f} m/s", speed);
    return fmt::format("{} in the way in {:.1f} s; {}, making {:.0f} m/s",
                       feared->obstacle != nullptr ? describe(*feared->obstacle) : "a wall",
                       feared->t,
                       chosen.crash ? "no move is clear, and this hurts least"
                                    : "this is the best move that is left",
                       speed);
  });
}

}  // namespace wreckon::ai::piloting
