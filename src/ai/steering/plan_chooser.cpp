#include "plan_chooser.hpp"

#include <fmt/format.h>

#include <boost/container/static_vector.hpp>

#include "look_ahead/stopping.hpp"
#include "reasons.hpp"

namespace wreckon::ai::steering {
namespace {

// Costs are in metres of progress, in steps so wide that the worse kind of trouble decides.
constexpr double mirror_cost = 100'000;
constexpr double crash_cost = 3000;
constexpr double speed_worth_a_crash = 4;
constexpr double trap_cost = 400;
constexpr double contested_cost = 140;
constexpr double baulking_cost = 70;
constexpr double skid_cost = 40;
constexpr double graze_cost = 8;
constexpr double speeding_cost = 10;
constexpr double tie_m = 0.05;

constexpr double worrying_contest = 0.03;
constexpr double dangerous_contest = 0.7;
// Faster than this, the rear tyres have let go.
constexpr double safe_skid_speed = 1;

double cost_of_crash(const Contact& crash) {
  constexpr double doubling_speed = 5;
  // A wall will certainly be there, and a crash in this turn cannot be taken back.
  const double certainty =
      crash.kind == ContactKind::wall || crash.kind == ContactKind::trail ? 2 : 1;
  const double urgency = crash.t <= 1 ? 3 : 2.5 - crash.t;
  return crash_cost * certainty * urgency * (1 + crash.closing_speed / doubling_speed);
}

/// What the plan gives up for nothing, before any trouble.
double base_cost(const Intent& intent, const Plan& plan) {
  return intent.reluctance_m - plan.progress_m + speeding_cost * std::max(0.0, plan.excess_speed) +
         skid_cost * std::max(0.0, plan.skid_speed - safe_skid_speed);
}

double cost_of(const Risks& risks, const Plan& plan) {
  constexpr double doubling_speed = 25;
  double cost = contested_cost * risks.contested + baulking_cost * risks.baulking;
  if (risks.mirrors) cost += mirror_cost;
  if (risks.crash) {
    // The forecast of a crash is rough, and less speed is what surely softens it.
    cost += cost_of_crash(*risks.crash) + crash_cost * plan.end_speed / speed_worth_a_crash;
  } else if (risks.trap) {
    cost += trap_cost * (1 + risks.trap->closing_speed / doubling_speed);
  }
  if (risks.object) cost += dread_of(*risks.object->hazard) * std::abs(plan.progress_m);
  if (risks.graze) cost += graze_cost;
  return cost;
}

bool is_doomed(const Risks& risks) { return risks.mirrors || risks.crash || risks.trap; }

}  // namespace

bool Choice::troubled() const {
  return in_danger() || risks.graze || risks.contested > worrying_contest ||
         plan.skid_speed > safe_skid_speed;
}

bool Choice::in_danger() const {
  return is_doomed(risks) || risks.object || risks.contested > dangerous_contest;
}

Intent PlanChooser::giving_way(Intent intent) const {
  for (const Obstacle& obstacle : check_.look().obstacles()) {
    const double most_speed = check_.right_of_way(obstacle).most_speed;
    if (most_speed >= intent.most_speed || !seen_.driver.two_second_check) continue;
    intent.most_speed = most_speed;
    intent.speed_cause = &obstacle;
  }
  return intent;
}

void PlanChooser::consider(std::span<const Intent> wishes, Choice& best) const {
  std::array<Intent, sim::flights_at_once> allowed;
  std::ranges::transform(wishes, allowed.begin(),
                         [&](const Intent& wish) { return giving_way(wish); });
  const auto intents = std::span(allowed).first(wishes.size());
  std::array<Plan, sim::flights_at_once> plans;
  solve(seen_, intents, plans);
  Dice dice = seen_.dice("evasion");
  boost::container::static_vector<std::pair<double, std::size_t>, sim::flights_at_once> by_cost;
  for (std::size_t i = 0; i < intents.size(); ++i)
    by_cost.emplace_back(base_cost(intents[i], plans[i]) + dice.uniform(0, tie_m), i);
  std::ranges::sort(by_cost);
  for (const auto& [base, i] : by_cost) {
    // Trouble only adds to a cost, so a plan is checked only for as long as it might still win.
    if (base >= best.cost) break;
    const Tolerance tolerance{.crash = best.cost - base > crash_cost,
                              .contested = (best.cost - base) / contested_cost};
    const std::optional<Risks> risks = check_.risks_of(*intents[i].line, plans[i], tolerance);
    const double cost = risks ? base + cost_of(*risks, plans[i]) : infinity;
    if (cost < best.cost) best = {intents[i], plans[i], *risks, cost};
  }
}

Choice PlanChooser::weigh(const Intent& wish) const {
  Choice choice{wish};
  consider({&wish, 1}, choice);
  return choice;
}

void PlanChooser::pass(Choice& best) const {
  constexpr double wanted_gap_m = 1.2;
  constexpr double least_gap_m = 0.1;
  const Obstacle* obstacle = in_the_way(best);
  if (obstacle == nullptr || obstacle->is_moving()) return;
  const Intent wish = best.intent;
  const Box body = obstacle->body_at(planned_slices);
  const LinePlace place = wish.line->locate(body.centre, wish.line->start().point);
  const Vec2 own = half_size_of(*seen_.vehicle.chassis);
  const double ahead_m = place.distance_m - wish.line->start().distance_m;
  const double its_m = body.reach(left_of(place.tangent));

  std::vector<Intent> intents;
  for (const double side : {1.0, -1.0}) {
    const double range_m = its_m + 2 * (own.y + wanted_gap_m);
    const Segment across{body.centre, body.centre + left_of(place.tangent) * (side * range_m)};
    const double gap_m =
        (range_m * seen_.setting.terrain.raycast(across).value_or(1) - its_m) / 2 - own.y;
    if (gap_m < least_gap_m) continue;
    // The narrower the gap, the slower the speeds that are tried through it.
    for (const double speed : {infinity, 14 + 20 * gap_m, 7 + 10 * gap_m, 4.0}) {
      Intent& intent = intents.emplace_back(wish);
      intent.name = side > 0 ? "pass left" : "pass right";
      intent.shift_m = place.offset_m + side * (its_m + own.y + gap_m);
      intent.return_m = ahead_m + body.half_length + own.x;
      intent.swerve = speed > 4 ? Intent{}.swerve : 1;
      intent.approach_m = Intent{}.approach_m;
      intent.reluctance_m += std::abs(intent.shift_m - wish.shift_m) / 4;
      if (intent.behind == obstacle) intent.behind = nullptr;
      const double most_speed = speed_within(
          seen_, *wish.line, ahead_m - 3 * own.x - std::min(speed, seen_.self.speed()), speed);
      if (most_speed < intent.most_speed)
        std::tie(intent.most_speed, intent.speed_cause) = std::pair(most_speed, obstacle);
    }
  }
  if (!intents.empty()) consider(intents, best);
}

void PlanChooser::evade(Choice& best) const {
  const Intent wish = best.intent;
  const content::Chassis& chassis = *seen_.vehicle.chassis;
  const auto variant = [&](double shift_m, double most_acceleration) {
    Intent intent = wish;
    intent.name = shift_m > 0 ? "swerve left" : shift_m < 0 ? "swerve right" : "brake";
    intent.shift_m += shift_m;
    intent.swerve = Intent{}.swerve;
    intent.approach_m = Intent{}.approach_m;
    if (most_acceleration < intent.most_acceleration) {
      intent.most_acceleration = most_acceleration;
      intent.speed_reason = {};
    }
    intent.reluctance_m += (1 + std::abs(shift_m)) / 2;
    return intent;
  };
  const double lane_m = chassis.width_m + check_.margin_m() + doubt_across;
  // Far from the way already, the car may do best to stay as far out as it is.
  const double out_m = wish.line->settling_offset_m(seen_.self.motion.velocity) - wish.shift_m;

  // It queues behind what is in the way, but not behind a car that would wait for it in turn.
  Intent slow_down = variant(0, -chassis.brake / 5);
  if (const Obstacle* obstacle = in_the_way(best);
      obstacle != nullptr && check_.right_of_way(*obstacle).passing_side == 0) {
    slow_down = variant(0, infinity);
    slow_down.behind = obstacle;
    slow_down.gap_m = check_.margin_m() + doubt_along / 2;
  }
  consider(std::array{slow_down, variant(0, -chassis.brake / 2), variant(out_m, infinity),
                      variant(lane_m / 3, infinity), variant(-lane_m / 3, infinity),
                      variant(lane_m, infinity), variant(-lane_m, infinity),
                      variant(out_m, -chassis.brake)},
           best);

  if (best.risks.crash && in_the_way(best) == nullptr) {
    std::vector<Intent> clawing;
    clawing.reserve(sim::flights_at_once);
    for (const double shift_m : {-lane_m / 2, -lane_m / 6, lane_m / 6, lane_m / 2}) {
      for (const double most_acceleration : {0.0, -chassis.brake}) {
        Intent& intent = clawing.emplace_back(variant(shift_m, most_acceleration));
        intent.steering_first = true;
        intent.swerve = 1;
      }
    }
    consider(clawing, best);
  }

  const bool held_up = best.plan.progress_m < chassis.length_m;
  if (!is_doomed(best.risks) && !held_up) return;
  const double crawl =
      seen_.self.speed() < chassis.brake / 2 ? chassis.brake / 4 : -chassis.brake / 3;
  consider(std::array{variant(out_m + lane_m / 2, crawl), variant(out_m - lane_m / 2, crawl),
                      variant(out_m + lane_m, crawl), variant(out_m - lane_m, crawl),
                      variant(out_m + 2 * lane_m, infinity), variant(out_m - 2 * lane_m, infinity),
                      variant(out_m + 4 * lane_m, crawl), variant(out_m - 4 * lane_m, crawl)},
           best);
}

const Obstacle* PlanChooser::in_the_way(const Choice& choice) const {
  const auto worst = choice.risks.worst();
  return worst ? check_.obstacle_in(*worst) : nullptr;
}

sim::Move PlanChooser::decide(const Choice& wish, const Choice& chosen) const {
  const LookAhead& look = check_.look();
  auto doom = chosen.risks.crash ? chosen.risks.crash : chosen.risks.trap;
  // The later turns of a plan are only a sketch, which knows nothing of a slide.
  if (!doom && seen_.driver.two_second_check &&
      (chosen.plan.skid_speed > safe_skid_speed || !chosen.plan.in_control || chosen.risks.graze)) {
    const auto [first] = candidates_of(seen_.ground, seen_.vehicle, {seen_.self.motion},
                                       std::array{chosen.plan.move});
    constexpr Margins in_hand{.wall_m = 0.2, .car_m = 0.2};
    doom = trap_after(look, first, in_hand, 2);
  }
  // Every plan steers for the line, which takes grip from the brakes. Another driver can still
  // help.
  const bool may_be_mended = racing_ || (doom && doom->car && doom->t > 1);
  if (doom && doom->closing_speed > (may_be_mended ? hard_crash_speed : 0) &&
      seen_.self.speed() > moving_speed && (chosen.risks.crash || doom->kind != ContactKind::car)) {
    if (const auto stop = stop_instead(look, *doom, {})) return *stop;
  }

  look.explain(chosen.plan.trajectory);
  seen_.explain(chosen.intent.name, [&] {
    std::string speed = reason_for_speed(seen_, chosen.intent, chosen.plan);
    const auto feared = wish.risks.worst();
    if (!feared || (chosen.plan.move == wish.plan.move && !chosen.in_danger())) return speed;
    return fmt::format("{} in the way in {:.1f} s{}; {}", describe(*feared), feared->t,
                       chosen.risks.crash ? ", and no move is clear" : "", speed);
  });
  return chosen.plan.move;
}

}  // namespace wreckon::ai::steering
