#include "planner.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

namespace wreckon::ai::fight {
namespace {

// clang-format off
constexpr std::array<sim::Move, 3 * sim::flights_at_once> own_moves{{
    {0, 1},    {-0.2, 1},    {0.2, 1},    {-0.5, 0.9},  {0.5, 0.9},  {-1, 0.7}, {1, 0.7},
    {0, 0.1},  {-0.35, 0.1}, {0.35, 0.1}, {-0.7, 0.2},  {0.7, 0.2},  {-1, 0.1}, {1, 0.1},
    {0, -0.4}, {-1, -0.35},  {1, -0.35},
    {0, -1},   {-0.3, -0.9}, {0.3, -0.9}, {-0.6, -0.7}, {0.6, -0.7}, {-1, -1},  {1, -1}}};
/// For the enemy, and for both cars in the second turn.
constexpr std::array<sim::Move, sim::flights_at_once> plain_moves{{
    {0, 0.45}, {-0.55, 0.45}, {0.55, 0.45}, {-1, 0.3}, {1, 0.3},
    {0, -1},   {-0.8, -0.7},  {0.8, -0.7}}};
// clang-format on

// At close quarters a skilled driver follows its best few moves into a second turn.
constexpr double close_quarters_m = 50;
constexpr double skill_to_look_further = 0.8;
constexpr std::size_t moves_looked_into = 8;

using ByMove = std::array<double, own_moves.size()>;
using ByReply = std::array<double, plain_moves.size()>;

/// A car's options for one turn, and where each leaves it.
template <std::size_t Count>
struct Choices {
  template <class CrashOf>
  Choices(const sim::Ground& ground, const sim::Vehicle& vehicle, const Fighter& fighter,
          const sim::Motion& start, const std::array<sim::Move, Count>& moves, CrashOf crash_of)
      : options(options_of(ground, vehicle, start, moves)) {
    for (std::size_t i = 0; i < Count; ++i) {
      prospects[i] = prospect_of(vehicle, fighter, options[i], crash_of(options[i]));
    }
  }
  // Prospects point into the options.
  Choices(const Choices&) = delete;
  Choices& operator=(const Choices&) = delete;

  std::array<Option, Count> options;
  std::array<Prospect, Count> prospects;
};
using PlainChoices = Choices<plain_moves.size()>;

struct Leader {
  std::size_t move = 0;
  double value = 0;
};

template <std::size_t Count>
std::size_t highest(const std::array<double, Count>& values) {
  return std::ranges::max_element(values) - values.begin();
}

class Planner {
 public:
  Planner(const Situation& seen, const sim::Car& enemy, Stance stance)
      : seen_(seen),
        enemy_(enemy),
        duel_(seen, enemy, stance),
        around_us_(seen, enemy),
        their_vehicle_(sim::vehicle_of(seen.setting, enemy)),
        ours_(our_choices(seen.self.motion, own_moves, 0)),
        theirs_(their_choices(enemy.motion)) {
    Aabb field;
    for (const Prospect& we : ours_.prospects) field = merge(field, around(we.later.body.centre));
    for (const Prospect& they : theirs_.prospects)
      field = merge(field, around(they.later.body.centre));
    cover_ = around_us_.cover_in(
        merge(field, bounds_of(Segment{seen.self.position(), enemy.position()})));
    weigh_first_turn();
  }

  /// The best move, and what it is worth.
  std::pair<const Option&, double> best() {
    const bool further = seen_.driver.skill >= skill_to_look_further &&
                         distance(seen_.self.position(), enemy_.position()) < close_quarters_m;
    std::vector<Leader> leaders(further ? moves_looked_into : 1);
    std::ranges::generate(leaders, [&] { return take_leader(); });
    if (further) weigh_second_turn(leaders);
    const auto [move, value] = std::ranges::max(leaders, {}, &Leader::value);
    return {ours_.options[move], value};
  }

 private:
  template <std::size_t Count>
  Choices<Count> our_choices(const sim::Motion& start, const std::array<sim::Move, Count>& moves,
                             double delay_s) const {
    return {seen_.ground, seen_.vehicle,
            duel_.us(),   start,
            moves,        [&](const Option& option) { return around_us_.crash(option, delay_s); }};
  }

  PlainChoices their_choices(const sim::Motion& start) const {
    return {
        seen_.ground, their_vehicle_, duel_.them(), start, plain_moves, [&](const Option& option) {
          return around_us_.wall_crash(*their_vehicle_.chassis, option);
        }};
  }

  /// What a move is worth whatever the enemy does: this turn's shots, less what it runs into.
  double certain_value(const Prospect& we) const {
    const content::Catalogue& catalogue = seen_.setting.catalogue;
    const sim::Car& self = seen_.self;
    const Posture now{sim::body_of(catalogue, self), self.motion.velocity,
                      sim::cornering(seen_.vehicle, self.motion, we.option->move)};
    const Posture target{sim::body_of(catalogue, enemy_), enemy_.motion.velocity};
    return duel_.us().fire(now, duel_.them(), target, 0) - we.crash_loss -
           duel_.us().loss(around_us_.hazard_damage(*we.option, 0), sim::Side::front);
  }

  void weigh_first_turn() {
    constexpr double halving_regret = 0.085;
    constexpr double least_slip = 0.002;
    constexpr double slip_without_skill = 0.27;
    std::array<ByReply, own_moves.size()> payoffs{};
    ByReply costs{};
    for (std::size_t r = 0; r < plain_moves.size(); ++r) {
      costs[r] = theirs_.prospects[r].crash_loss;
      for (std::size_t m = 0; m < own_moves.size(); ++m) {
        payoffs[m][r] = duel_.value(ours_.prospects[m], theirs_.prospects[r], cover_, 1);
        costs[r] += payoffs[m][r] / own_moves.size();
      }
    }
    // The enemy is taken to favour the replies that serve it best against our moves as a whole.
    const double least = std::ranges::min(costs);
    std::ranges::transform(costs, likelihoods_.begin(),
                           [&](double cost) { return fading(cost - least, halving_regret); });
    const double total = std::accumulate(likelihoods_.begin(), likelihoods_.end(), 0.0);

    Dice slips = seen_.dice("misjudge");
    for (std::size_t m = 0; m < own_moves.size(); ++m) {
      values_[m] =
          certain_value(ours_.prospects[m]) +
          std::inner_product(likelihoods_.begin(), likelihoods_.end(), payoffs[m].begin(), 0.0) /
              total +
          slips.uniform(0, least_slip + (1 - seen_.driver.skill) * slip_without_skill);
    }
  }

  /// Looking for a way out is dear, so only the leader is checked, until one keeps its lead.
  Leader take_leader() {
    constexpr double any_trap = 0.1;
    while (true) {
      const std::size_t move = highest(values_);
      const Option& option = ours_.options[move];
      if (std::exchange(checked_[move], true) || around_us_.leaves_a_way_out(option)) {
        return {move, std::exchange(values_[move], -infinity)};
      }
      values_[move] -= any_trap + duel_.us().loss_in_impact(length(option.flight.end.velocity),
                                                            sim::Side::front, infinity);
    }
  }

  /// Adds what our best next move would be worth, if the enemy makes one of its two likeliest
  /// replies and then comes after us.
  void weigh_second_turn(std::span<Leader> leaders) {
    const std::size_t likeliest = highest(likelihoods_);
    ByReply others = likelihoods_;
    others[likeliest] = 0;
    const std::size_t runner_up = highest(others);
    const double share = others[runner_up] / (others[runner_up] + likelihoods_[likeliest]);
    const PlainChoices after_likeliest = their_choices(theirs_.options[likeliest].flight.end);
    const PlainChoices after_runner_up = their_choices(theirs_.options[runner_up].flight.end);
    for (auto& [move, value] : leaders) {
      const Prospect& first = ours_.prospects[move];
      const PlainChoices next = our_choices(first.option->flight.end, plain_moves, 1);
      value += std::lerp(best_answer(first, next, after_likeliest),
                         best_answer(first, next, after_runner_up), share);
    }
  }

  double best_answer(const Prospect& first, const PlainChoices& ours,
                     const PlainChoices& theirs) const {
    ByReply threats{};
    std::ranges::transform(theirs.prospects, threats.begin(), [&](const Prospect& they) {
      return duel_.them().gun_promise(they.next, duel_.us(), first.later) - they.crash_loss;
    });
    const Prospect& pursuit = theirs.prospects[highest(threats)];
    ByReply answers{};
    std::ranges::transform(ours.prospects, answers.begin(), [&](const Prospect& we) {
      return duel_.value(we, pursuit, cover_, 2) - we.crash_loss;
    });
    return std::ranges::max(answers);
  }

  const Situation& seen_;
  const sim::Car& enemy_;
  Duel duel_;
  Surroundings around_us_;
  sim::Vehicle their_vehicle_;
  Choices<own_moves.size()> ours_;
  PlainChoices theirs_;
  std::vector<Segment> cover_;
  ByReply likelihoods_{};
  ByMove values_{};
  std::array<bool, own_moves.size()> checked_{};
};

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
    return fmt::format("a ram {}; the best of {} moves is worth {:+.2f} of a kill",
                       stance == Stance::ram ? "would pay" : "is not worth the risk",
                       own_moves.size(), value);
  });
}

}  // namespace

sim::Move planned_move(const Situation& seen, const sim::Car& enemy, Stance stance) {
  Planner planner(seen, enemy, stance);
  const auto [option, value] = planner.best();
  explain(seen, enemy, stance, option, value);
  return option.move;
}

}  // namespace wreckon::ai::fight
