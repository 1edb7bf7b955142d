#include "episode.hpp"

#include <cmath>
#include <ranges>

#include "play.hpp"
#include "wreckon/ai/chase.hpp"

namespace wreckon::tune {
namespace {

namespace fight = ai::fight;

/// Shares the head among the moves by their worths.
void label_best(fight::PolicyNetwork::Outputs& wanted, fight::PolicyHead head,
                const fight::FightPlan& plan) {
  constexpr double temperature = 0.012;
  const std::vector<double> shares = shares_by_worth(plan, temperature);
  for (std::size_t i = 0; i < shares.size(); ++i)
    wanted[head.output_for(plan.played_out[i].move)] = static_cast<float>(shares[i]);
}

/// From 1 at `levels[level]` down to 0 at the levels on either side.
double nearness(std::span<const double> levels, std::size_t level, double value) {
  const std::size_t next = value < levels[level] ? level - 1 : level + 1;
  if (next >= levels.size()) return 1;
  return std::max(0.0, (value - levels[next]) / (levels[level] - levels[next]));
}

/// Shares the head among the four moves round the one that was made.
void label_made(fight::PolicyNetwork::Outputs& wanted, fight::PolicyHead head, sim::Move made) {
  for (std::size_t move = 0; move < fight::move_count; ++move) {
    wanted[head.output_for(move)] = static_cast<float>(
        nearness(fight::steers, move / fight::throttles.size(), made.steer) *
        nearness(fight::throttles, move % fight::throttles.size(), made.throttle));
  }
}

}  // namespace

std::optional<sim::Move> Episode::drive(const ai::Situation& seen, const Networks& networks) {
  constexpr double share_of_random_moves = 0.02;
  // Only a turn that plays out every move shows which was best.
  constexpr double share_of_full_searches = 0.25;
  const sim::SeenCar* enemy = ai::nearest_enemy(seen);
  if (enemy == nullptr) return std::nullopt;
  const fight::Duel duel(seen, *enemy, seen.driver.weights, networks.value);
  const fight::Fighter us(seen, seen.self);
  const fight::Fighter them(seen, *enemy);
  Moment& moment = moments_.emplace_back();
  moment.value.features =
      fight::features_of({us, us.hull, duel.we_now().posture},
                         {them, them.hull, duel.they_now().posture}, duel.hidden_now());
  moment.lead = fight::lead_of(us.hull, them.hull);
  if (ai::choose_target(seen) == nullptr) return std::nullopt;

  Dice dice = seen.dice("explore");
  fight::Breadth breadth = fight::breadth_of(seen.driver);
  if (dice.chance(share_of_full_searches)) breadth.moves = fight::move_count;
  const fight::FightPlan plan =
      fight::plan_fight(seen, *enemy, seen.driver.weights, breadth, networks);
  const fight::PolicyQuery query =
      fight::policy_query(seen, duel.we_now(), duel.they_now(), duel.hidden_now());
  moment.policy.features = query.features;
  moment.their_head = query.theirs;
  if (breadth.moves == fight::move_count) label_best(moment.policy.wanted, query.ours, plan);
  moment.explored = dice.chance(share_of_random_moves);
  return moment.explored ? sim::Move{dice.uniform(-1, 1), dice.uniform(-1, 1)} : plan.move;
}

void Episode::watch(const game::Match& match, const sim::Outcome& outcome,
                    std::optional<sim::Move> reply) {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const auto hull_of = [&](CarId id) { return fight::Hull(catalogue, *match.world().find(id)); };
  Moment& moment = moments_.back();
  if (reply && moment.their_head) label_made(moment.policy.wanted, *moment.their_head, *reply);
  moment.luck = luck_of(match, outcome, match.world().find(car_)->team);
  if (!match.result()) return;
  const fight::Hull ours = hull_of(car_);
  const fight::Hull theirs = hull_of(3 - car_);
  if (ours.wrecked() || theirs.wrecked()) result_ = fight::lead_of(ours, theirs);
}

void Episode::label(const fight::ValueNetwork& network) {
  // The lambda of TD(lambda): how far a turn is judged by what really followed.
  constexpr double trace = 0.6;
  // So that a fighter would rather win soon than late.
  constexpr double cost_of_a_turn = 0.004;
  std::optional<double> next = result_;
  for (Moment& moment : std::views::reverse(moments_)) {
    const double guess = moment.lead + network.run(moment.value.features)[0];
    if (!next || moment.explored) {
      next = guess;
      continue;
    }
    const double worth = *next - moment.luck - cost_of_a_turn;
    moment.value.wanted[0] = static_cast<float>(worth - moment.lead);
    moment.has_a_worth = true;
    next = std::lerp(guess, worth, trace);
  }
}

void Episode::add_to(Examples& examples) const {
  for (const Moment& moment : moments_) {
    if (moment.their_head) examples.policy.push_back(&moment.policy);
    if (moment.has_a_worth) examples.value.push_back(&moment.value);
  }
}

}  // namespace wreckon::tune
