#include "planner.hpp"

#include <fmt/core.h>

#include <numeric>

namespace wreckon::ai::fight {
namespace {

// clang-format off
constexpr std::array<sim::Move, 3 * sim::flights_at_once> own_moves{{
    {0, 1},    {-0.2, 1},    {0.2, 1},    {-0.5, 0.9},  {0.5, 0.9},  {-1, 0.7}, {1, 0.7},
    {0, 0.1},  {-0.35, 0.1}, {0.35, 0.1}, {-0.7, 0.2},  {0.7, 0.2},  {-1, 0.1}, {1, 0.1},
    {0, -0.4}, {-1, -0.35},  {1, -0.35},
    {0, -1},   {-0.3, -0.9}, {0.3, -0.9}, {-0.6, -0.7}, {0.6, -0.7}, {-1, -1},  {1, -1}}};
constexpr std::array<sim::Move, sim::flights_at_once> replies{{
    {0, 0.45}, {-0.55, 0.45}, {0.55, 0.45}, {-1, 0.3}, {1, 0.3},
    {0, -1},   {-0.8, -0.7},  {0.8, -0.7}}};
// clang-format on

using ByMove = std::array<double, own_moves.size()>;
using ByReply = std::array<double, replies.size()>;
using Payoffs = std::array<ByReply, own_moves.size()>;

/// The enemy is taken to favour the replies that serve it best against our moves as a whole.
ByReply likelihoods(const Payoffs& payoffs, std::span<const Prospect> theirs) {
  constexpr double halving_regret = 0.06;
  ByReply costs{};
  for (std::size_t r = 0; r < replies.size(); ++r) {
    costs[r] = theirs[r].crash_loss;
    for (const ByReply& row : payoffs) costs[r] += row[r] / own_moves.size();
  }
  const double least = std::ranges::min(costs);
  ByReply shares{};
  std::ranges::transform(costs, shares.begin(),
                         [&](double cost) { return fading(cost - least, halving_regret); });
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  return shares;
}

/// What a move is worth whatever the enemy does: this turn's shots, less what it runs into.
double certain_value(const Situation& seen, const sim::Car& enemy, const Duel& duel,
                     const Surroundings& around_us, const Prospect& we) {
  const content::Catalogue& catalogue = seen.setting.catalogue;
  const Posture now{sim::body_of(catalogue, seen.self), seen.self.motion.velocity,
                    sim::cornering(seen.vehicle, seen.self.motion, we.option->move)};
  const Posture target{sim::body_of(catalogue, enemy), enemy.motion.velocity};
  return duel.us().fire(now, duel.them(), target, 0) - we.crash_loss -
         duel.us().loss(around_us.hazard_damage(*we.option, 0), sim::Side::front);
}

/// Looking for a way out is dear, so only the leader is checked, until one keeps its lead.
std::size_t best_with_a_way_out(ByMove& values, std::span<const Option> options, const Fighter& us,
                                const Surroundings& around_us) {
  constexpr double any_trap = 0.1;
  std::array<bool, own_moves.size()> checked{};
  while (true) {
    const auto best = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
    if (checked[best] || around_us.leaves_a_way_out(options[best])) return best;
    checked[best] = true;
    const double speed = length(options[best].flight.end.velocity);
    values[best] -= any_trap + us.loss_in_impact(speed, sim::Side::front, infinity);
  }
}

void explain(const Situation& seen, const sim::Car& enemy, Stance stance, const Option& chosen,
             double value) {
  if (seen.explanation == nullptr) return;
  seen.explanation->saw.push_back(fmt::format("car {} in clear view, {:.0f} m away", enemy.id,
                                              distance(enemy.position(), seen.self.position())));
  seen.explanation->look_ahead.clear();
  for (const sim::Sample& sample : chosen.flight.samples) {
    seen.explanation->look_ahead.push_back({sample.position, sample.heading});
  }
  seen.explain(stance == Stance::ram ? "ram" : "gun run", [&] {
    return fmt::format("mass and armour {} a ram; the best of {} moves is worth {:+.2f} of a kill",
                       stance == Stance::ram ? "favour" : "do not favour", own_moves.size(), value);
  });
}

}  // namespace

sim::Move planned_move(const Situation& seen, const sim::Car& enemy, Stance stance) {
  constexpr double least_slip = 0.002;
  constexpr double slip_without_skill = 0.3;
  const Duel duel(seen, enemy, stance);
  const Surroundings around_us(seen, enemy);
  const sim::Vehicle their_vehicle = sim::vehicle_of(seen.setting, enemy);
  const auto ours = options_of(seen.ground, seen.vehicle, seen.self.motion, own_moves);
  const auto theirs = options_of(seen.ground, their_vehicle, enemy.motion, replies);

  Aabb field;
  for (const Option& option : ours) field = merge(field, around(option.end().position));
  for (const Option& option : theirs) field = merge(field, around(option.end().position));
  const std::vector<Segment> cover = around_us.cover_in(field);

  std::array<Prospect, replies.size()> they;
  std::ranges::transform(theirs, they.begin(), [&](const Option& option) {
    return prospect_of(their_vehicle, duel.them(), option,
                       around_us.wall_crash(*their_vehicle.chassis, option));
  });
  Payoffs payoffs{};
  ByMove values{};
  for (std::size_t m = 0; m < own_moves.size(); ++m) {
    const Prospect we = prospect_of(seen.vehicle, duel.us(), ours[m], around_us.crash(ours[m], 0));
    values[m] = certain_value(seen, enemy, duel, around_us, we);
    for (std::size_t r = 0; r < replies.size(); ++r) payoffs[m][r] = duel.value(we, they[r], cover);
  }

  const ByReply shares = likelihoods(payoffs, they);
  Dice slips = seen.dice("misjudge");
  for (std::size_t m = 0; m < own_moves.size(); ++m) {
    values[m] += std::inner_product(shares.begin(), shares.end(), payoffs[m].begin(), 0.0) +
                 slips.uniform(0, least_slip + (1 - seen.driver.skill) * slip_without_skill);
  }
  const std::size_t best = best_with_a_way_out(values, ours, duel.us(), around_us);
  explain(seen, enemy, stance, ours[best], values[best]);
  return ours[best].move;
}

}  // namespace wreckon::ai::fight
