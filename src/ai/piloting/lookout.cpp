#include "lookout.hpp"

#include <fmt/format.h>

namespace wreckon::ai::piloting {
namespace {

// Costs are in metres of progress, in steps so wide that the worse kind of trouble decides.
constexpr double mirror_cost = 100'000;
constexpr double crash_cost = 3000;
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

double cost_of_crash(const Threat& crash) {
  constexpr double doubling_speed = 5;
  // A wall will certainly be there, and a crash in this turn cannot be taken back.
  const double certainty = crash.obstacle == nullptr ? 2 : 1;
  const double urgency = crash.t <= 1 ? 3 : 2.5 - crash.t;
  return crash_cost * certainty * urgency * (1 + crash.closing_speed / doubling_speed);
}

/// What the plan gives up for nothing, before any trouble.
double base_cost(const Intent& intent, const Plan& plan) {
  return intent.reluctance_m - plan.progress_m + speeding_cost * std::max(0.0, plan.excess_speed) +
         skid_cost * std::max(0.0, plan.skid_speed - safe_skid_speed);
}

double cost_of(const Threats& threats, const Plan& plan) {
  constexpr double doubling_speed = 25;
  double cost = contested_cost * threats.contested + baulking_cost * threats.baulking;
  if (threats.mirrors) cost += mirror_cost;
  if (threats.crash) {
    cost += cost_of_crash(*threats.crash);
  } else if (threats.trap) {
    cost += trap_cost * (1 + threats.trap->closing_speed / doubling_speed);
  }
  if (threats.hazard)
    cost += dread_of(*threats.hazard->obstacle->hazard) * std::abs(plan.progress_m);
  if (threats.grazes) cost += graze_cost;
  return cost;
}

bool is_doomed(const Threats& threats) { return threats.mirrors || threats.crash || threats.trap; }

}  // namespace

bool Choice::troubled() const {
  return in_danger() || threats.grazes || threats.contested > worrying_contest ||
         plan.skid_speed > safe_skid_speed;
}

bool Choice::in_danger() const {
  return is_doomed(threats) || threats.hazard || threats.contested > dangerous_contest;
}

void Lookout::consider(std::span<const Intent> intents, Choice& best) const {
  std::array<Plan, sim::flights_at_once> plans;
  solve(seen_, intents, plans);
  Dice dice = seen_.dice("evasion");
  for (std::size_t i = 0; i < intents.size(); ++i) {
    double cost = base_cost(intents[i], plans[i]) + dice.uniform(0, tie_m);
    // Trouble only adds to a cost, so a plan that would lose without any needs no check.
    if (cost >= best.cost) continue;
    const Threats threats = threats_to(seen_, around_, *intents[i].way, plans[i]);
    cost += cost_of(threats, plans[i]);
    if (cost < best.cost) best = {intents[i], plans[i], threats, cost};
  }
}

Choice Lookout::weigh(const Intent& wish) const {
  Choice choice{wish};
  consider({&wish, 1}, choice);
  return choice;
}

void Lookout::evade(Choice& best) const {
  const Intent wish = best.intent;
  const content::Chassis& chassis = *seen_.vehicle.chassis;
  const auto variant = [&](double shift_m, double most_acceleration) {
    Intent intent = wish;
    intent.name = shift_m > 0 ? "swerve left" : shift_m < 0 ? "swerve right" : "brake";
    intent.shift_m += shift_m;
    intent.swerve = Intent{}.swerve;
    intent.approach_m = Intent{}.approach_m;
    intent.most_acceleration = most_acceleration;
    intent.reluctance_m += (1 + std::abs(shift_m)) / 2;
    return intent;
  };
  const double lane_m = chassis.width_m + around_.margin_m + doubt_across;
  // Far from the way already, the car may do best to stay as far out as it is.
  const double out_m = wish.way->settling_offset_m(seen_.self.motion.velocity) - wish.shift_m;

  // It queues behind what is in the way, but not behind a car that would wait for it in turn.
  Intent slow_down = variant(0, -chassis.brake / 5);
  if (const Obstacle* obstacle = best.in_the_way();
      obstacle != nullptr && obstacle->passing_side == 0) {
    slow_down = variant(0, infinity);
    slow_down.behind = obstacle;
    slow_down.gap_m = around_.margin_m + doubt_along / 2;
  }
  consider(std::array{slow_down, variant(0, -chassis.brake / 2), variant(out_m, infinity),
                      variant(lane_m / 3, infinity), variant(-lane_m / 3, infinity),
                      variant(lane_m, infinity), variant(-lane_m, infinity),
                      variant(out_m, -chassis.brake)},
           best);

  if (best.threats.crash && best.threats.crash->obstacle == nullptr) {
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
  if (!is_doomed(best.threats) && !held_up) return;
  const double crawl =
      seen_.self.speed() < chassis.brake / 2 ? chassis.brake / 4 : -chassis.brake / 3;
  consider(std::array{variant(out_m + lane_m / 2, crawl), variant(out_m - lane_m / 2, crawl),
                      variant(out_m + lane_m, crawl), variant(out_m - lane_m, crawl),
                      variant(out_m + 2 * lane_m, infinity), variant(out_m - 2 * lane_m, infinity),
                      variant(out_m + 4 * lane_m, crawl), variant(out_m - 4 * lane_m, crawl)},
           best);
}

void Lookout::explain(const Choice& chosen, const std::optional<Threat>& feared) const {
  Explanation* explanation = seen_.explanation;
  if (explanation == nullptr) return;
  const Spot& here = chosen.plan.trace.front();
  for (const Obstacle& obstacle : around_.obstacles) {
    const Vec2 local = unrotate(obstacle.trace[0].position - here.position, here.facing);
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
                       chosen.threats.crash ? "no move is clear, and this hurts least"
                                            : "this is the best move that is left",
                       speed);
  });
}

}  // namespace wreckon::ai::piloting
