#include "planner.hpp"

#include <fmt/core.h>

#include <boost/container/static_vector.hpp>
#include <numeric>
#include <utility>

#include "duel.hpp"
#include "fighters_view.hpp"
#include "teamwork.hpp"
#include "wreckon/ai/harm.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai::fight {
namespace {

// A driver of less skill tries only the first few. Full lock with full brake spins the car.
// clang-format off
constexpr std::array<sim::Move, 3 * sim::flights_at_once> own_moves{{
    {0, 0.8},    {-0.45, 0.5}, {0.45, 0.5}, {-1, 0.3},   {1, 0.3},    {0, -1},
    {-1, -1},    {1, -1},      {-0.6, 1},   {0.6, 1},    {-0.4, -1},  {0.4, -1},
    {-1, -0.15}, {1, -0.15},   {-0.4, -0.3}, {0.4, -0.3}, {0, 0},     {0, -0.4},
    {-1, 1},     {1, 1},       {-0.2, 1},   {0.2, 1},    {-1, -0.6},  {1, -0.6}}};
// clang-format on

template <class Item>
using ByMove = boost::container::static_vector<Item, own_moves.size()>;
template <class Item>
using ByReply = boost::container::static_vector<Item, likely_moves.size()>;

struct Breadth {
  std::size_t moves;
  std::size_t replies;
  std::size_t replies_played;  ///< the likeliest
};

Breadth breadth_of(const content::Driver& driver) {
  constexpr std::size_t played = 8;
  constexpr std::size_t few_moves = 16;
  constexpr std::size_t few_replies = 8;
  constexpr std::size_t few_played = 3;
  return is_skilled(driver) ? Breadth{own_moves.size(), likely_moves.size(), played}
                            : Breadth{few_moves, few_replies, few_played};
}

/// Turns worths into chances that add up to 1. One that is `halving` short of the best is about
/// half as likely. It is a softmax, in operations that round alike on every machine.
template <class Worths>
Worths likelihoods_of(Worths worths, double halving) {
  const double best = std::ranges::max(worths);
  for (double& worth : worths) {
    const double shortfall = (best - worth) / halving;
    worth = 1 / square(1 + shortfall / 4 + square(shortfall) / 6);
  }
  const double total = std::accumulate(worths.begin(), worths.end(), 0.0);
  for (double& worth : worths) worth /= total;
  return worths;
}

class Planner {
 public:
  Planner(const Situation& seen, const sim::SeenCar& enemy, const content::FightWeights& weights,
          const Network& network)
      : seen_(seen),
        enemy_(enemy),
        weights_(weights),
        network_(network),
        duel_(seen, enemy, weights, network),
        look_(look_past(seen, enemy, true)) {
    const Breadth breadth = breadth_of(seen.driver);
    fly(duel_.us(), std::span(own_moves).first(breadth.moves), our_candidates_, ours_);
    fly(duel_.them(), std::span(likely_moves).first(breadth.replies), their_candidates_, theirs_);
    keep_likeliest_replies(breadth.replies_played);
    play_every_pair();
    guess_reply();
    weigh_moves();
    if (is_skilled(seen.driver)) weigh_other_enemies();
  }

  sim::Move best() {
    const std::size_t move = best_checked();
    if (const auto stop = stop_for(seen_, enemy_, feared_[move])) return *stop;
    explain(move);
    return own_moves[move];
  }

 private:
  void fly(const Fighter& fighter, std::span<const sim::Move> moves, auto& candidates,
           auto& prospects) const {
    candidates.resize(moves.size());
    fly_candidates(seen_.ground, fighter.vehicle(), {fighter.car().motion}, moves,
                   {candidates.data(), candidates.size()});
    for (const Candidate& candidate : candidates)
      prospects.push_back(prospect_of(seen_, fighter.vehicle(), candidate));
  }

  /// How a reply looks to an enemy that thinks only of its next shot.
  double appeal_of(const Prospect& reply) const {
    constexpr std::size_t moves_sampled = 6;
    constexpr double any_crash = 0.3;
    constexpr double for_aiming = 0.12;
    constexpr double for_heading_at_us = 0.02;
    constexpr double for_each_kill = 5;
    constexpr double usual_speed = 7;
    constexpr double for_unusual_speed = 0.007;
    const Fighter& them = duel_.them();
    const Posture& they = reply.posture;
    const Vec2 toward = unit(ours_[0].posture.body.centre - they.body.centre);
    double gain = 0;
    for (const Prospect& we : std::span(ours_.data(), moves_sampled))
      gain += duel_.enemys_quick_gain(we.posture, they) / moves_sampled;
    const double appeal =
        for_each_kill * gain +
        for_aiming * them.promise(they.body.facing, toward, 0) /
            (1 + std::ranges::max(them.firepower().a_turn.values)) +
        for_heading_at_us * dot(they.body.facing, toward) -
        for_unusual_speed * std::abs(dot(they.velocity, they.body.facing) - usual_speed);
    return look_.first_barrier(reply.candidate->sweep(), {.resolution_m = 1.5}) ? appeal - any_crash
                                                                                : appeal;
  }

  /// It always allows for an enemy that holds its course.
  void keep_likeliest_replies(std::size_t count) {
    for (const Prospect& reply : theirs_) appeals_.push_back(appeal_of(reply));
    while (theirs_.size() > count) {
      const auto least = std::min_element(appeals_.begin() + 1, appeals_.end());
      theirs_.erase(theirs_.begin() + (least - appeals_.begin()));
      appeals_.erase(least);
    }
  }

  /// Holds every line of fire after the turn.
  Box field_of_fire() const {
    const Vec2 along = unit(theirs_[0].posture.body.centre - ours_[0].posture.body.centre);
    Aabb field;
    for (const Prospect& we : ours_)
      field = merge(field, around(unrotate(we.posture.body.centre, along)));
    for (const Prospect& they : theirs_)
      field = merge(field, around(unrotate(they.posture.body.centre, along)));
    return {rotate(field.centre(), along), along, field.size().x / 2, field.size().y / 2};
  }

  void play_every_pair() {
    const std::vector<Segment> cover = cover_in(look_, enemy_.id, field_of_fire());
    for (const Prospect& we : ours_) {
      ByReply<Duel::Outcome>& row = outcomes_.emplace_back();
      for (const Prospect& they : theirs_) row.push_back(duel_.after(we, they, cover));
    }
  }

  double expected_worth(std::size_t move) const {
    double worth = 0;
    for (std::size_t r = 0; r < theirs_.size(); ++r)
      worth += likelihoods_[r] * outcomes_[move][r].worth;
    return worth;
  }

  /// How likely each reply is, from an enemy that expects our moves with these `chances`.
  ByReply<double> replies_to(const ByMove<double>& chances) const {
    constexpr double its_foresight = 0.6;
    constexpr double halving_regret = 0.05;
    ByReply<double> worths = appeals_;
    for (std::size_t m = 0; m < ours_.size(); ++m) {
      for (std::size_t r = 0; r < theirs_.size(); ++r)
        worths[r] -= its_foresight * chances[m] * outcomes_[m][r].worth;
    }
    return likelihoods_of(worths, halving_regret);
  }

  /// An enemy that neither faces us nor turns is busy with something else.
  double chance_of_holding_course() const {
    constexpr double least = 0.06;
    constexpr double most = 0.5;
    constexpr double halving_spin = 0.12;
    const double facing_us =
        dot(their_candidates_[0].path[0].facing, unit(seen_.self.position() - enemy_.position()));
    return std::lerp(
        least, most,
        fading(enemy_.motion.spin, halving_spin) * std::min(1.0, 1.5 * (1 - facing_us)));
  }

  /// Both cars choose at once. The enemy may expect any move of ours, or may see which ones pay.
  void guess_reply() {
    constexpr double halving_regret = 0.03;
    constexpr double chance_that_it_sees = 0.5;
    const double holding = chance_of_holding_course();
    likelihoods_ = replies_to(ByMove<double>(ours_.size(), 1.0 / ours_.size()));
    ByMove<double> worths;
    for (std::size_t m = 0; m < ours_.size(); ++m) worths.push_back(expected_worth(m));
    const ByReply<double> answers = replies_to(likelihoods_of(worths, halving_regret));
    for (std::size_t r = 0; r < theirs_.size(); ++r)
      likelihoods_[r] = std::lerp(likelihoods_[r], answers[r], chance_that_it_sees) * (1 - holding);
    likelihoods_[0] += holding;
  }

  void weigh_moves() {
    constexpr double usual_whim = 0.004;
    constexpr double slip_without_skill = 0.15;
    const Team team(seen_);
    Dice slips = seen_.dice("misjudge");
    for (std::size_t m = 0; m < ours_.size(); ++m) {
      worths_.push_back(
          expected_worth(m) - duel_.unsteadiness(own_moves[m]) -
          team.cost_of_standing_at(ours_[m].posture.body.centre, enemy_) +
          slips.uniform(0, usual_whim * weights_.whim +
                               square(square(1 - seen_.driver.skill)) * slip_without_skill));
    }
    feared_.resize(ours_.size());
  }

  /// Adds a share of what each move would be worth in a duel with each of the nearest, if it
  /// coasted.
  void weigh_other_enemies() {
    constexpr std::size_t most = 2;
    constexpr double share = 0.4;
    constexpr double range_m = 60;
    const Vec2 here = seen_.self.position();
    std::vector<const sim::SeenCar*> others = seen_.view.cars_in(around(here, range_m));
    std::erase_if(others, [&](const sim::SeenCar* car) {
      return car->id == enemy_.id || !seen_.is_enemy(*car) || car->dormant;
    });
    std::ranges::sort(others, {}, [&](const sim::SeenCar* car) {
      return std::pair(length_squared(car->position() - here), car->id);
    });
    for (const sim::SeenCar* other : std::span(others).first(std::min(most, others.size()))) {
      if (!seen_.setting.terrain.clear_between(here, other->position())) continue;
      const Duel duel(seen_, *other, weights_, network_);
      const sim::Vehicle& vehicle = duel.them().vehicle();
      const auto [coasting] =
          candidates_of(seen_.ground, vehicle, {other->motion}, std::array{sim::Move{}});
      const Prospect they = prospect_of(seen_, vehicle, coasting);
      for (std::size_t m = 0; m < ours_.size(); ++m)
        worths_[m] += share * weights_.wariness * duel.after(ours_[m], they, {}).worth;
    }
  }

  void charge(std::size_t move, const Contact& contact, double least_loss) {
    constexpr double any_hard_crash = 2;
    constexpr double any_wall = 0.5;
    double loss =
        least_loss + worth_of_a_kill * harm_of(seen_, contact) * duel_.us().hull.kills_per_point();
    if (contact.kind == ContactKind::wall) loss += any_wall;
    if (contact.hazard == nullptr) {
      if (!feared_[move]) feared_[move] = contact;
      if (contact.severity() > hard_crash_speed)
        loss += any_hard_crash * contact.severity() / hard_crash_speed;
    }
    if (loss > 0 && !shunned_) shunned_ = {contact, move};
    worths_[move] -= loss;
  }

  /// Looking for obstacles is dear, so only the leading move is checked, until one keeps its lead.
  std::size_t best_checked() {
    constexpr double any_crash = 0.1;
    enum class Checked { nothing, this_turn, the_way_out };
    std::array<Checked, own_moves.size()> checked{};
    while (true) {
      const std::size_t move = std::ranges::max_element(worths_) - worths_.begin();
      const Candidate& candidate = our_candidates_[move];
      if (checked[move] == Checked::the_way_out) return move;
      if (checked[move] == Checked::nothing) {
        checked[move] = Checked::this_turn;
        if (const auto crash = look_.first_crash(candidate.sweep(), margins))
          charge(move, *crash, any_crash);
        for (const Contact& object : look_.objects_touched(candidate.sweep(), margins))
          charge(move, object, 0);
      } else {
        checked[move] = Checked::the_way_out;
        if (const auto trap = trap_after(look_, candidate, margins)) charge(move, *trap, any_crash);
      }
    }
  }

  void explain(std::size_t move) const {
    if (seen_.explanation == nullptr) return;
    constexpr double likely_enough = 0.25;
    double collision = 0;
    for (std::size_t r = 0; r < theirs_.size(); ++r)
      collision += outcomes_[move][r].collides ? likelihoods_[r] : 0;
    look_.explain(our_candidates_[move].path);
    seen_.explain(outcomes_[move][0].collides || collision > likely_enough ? "ram" : "gun run",
                  [&] {
                    return fmt::format(
                        "{}against car {}, the best of {} moves is worth {:+.2f} of a kill, with a "
                        "{:.0f}% chance of a collision",
                        shunned_ && shunned_->second != move
                            ? describe(shunned_->first) + " is in the way of a better move; "
                            : "",
                        enemy_.id, ours_.size(), worths_[move], 100 * collision);
                  });
  }

  const Situation& seen_;
  const sim::SeenCar& enemy_;
  const content::FightWeights& weights_;
  const Network& network_;
  Duel duel_;
  LookAhead look_;
  ByMove<Candidate> our_candidates_;
  ByReply<Candidate> their_candidates_;
  ByMove<Prospect> ours_;
  ByReply<Prospect> theirs_;
  ByMove<ByReply<Duel::Outcome>> outcomes_;
  ByReply<double> appeals_;
  ByReply<double> likelihoods_;
  ByMove<double> worths_;
  ByMove<std::optional<Contact>> feared_;
  /// What stood in the way of the move that would otherwise have been worth most, and that move.
  std::optional<std::pair<Contact, std::size_t>> shunned_;
};

}  // namespace

sim::Move planned_move(const Situation& seen, const sim::SeenCar& enemy,
                       const content::FightWeights& weights, const Network& network) {
  return Planner(seen, enemy, weights, network).best();
}

}  // namespace wreckon::ai::fight
