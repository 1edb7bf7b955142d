#include "planner.hpp"

#include <fmt/core.h>

#include <utility>

#include "fighters_view.hpp"
#include "team_valuation.hpp"
#include "wreckon/ai/harm.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai::fight {
namespace {

using boost::container::static_vector;

/// An enemy that neither faces us nor turns is busy with something else.
float chance_of_holding_course(const Posture& we, const Posture& they) {
  constexpr double least = 0.02;
  constexpr double most = 0.5;
  constexpr double halving_spin = 0.12;
  const double facing_us = dot(they.body.facing, unit(we.body.centre - they.body.centre));
  return static_cast<float>(std::lerp(
      least, most, fading(they.spin, halving_spin) * std::min(1.0, 1.5 * (1 - facing_us))));
}

class Planner {
 public:
  Planner(const Situation& seen, const sim::SeenCar& enemy, const content::FightWeights& weights,
          const Networks& networks)
      : seen_(seen),
        enemy_(enemy),
        weights_(weights),
        networks_(networks),
        duel_(seen, enemy, weights, networks.value),
        look_(look_past(seen, enemy, true)),
        team_(seen),
        slips_(seen.dice("misjudge")) {
    if (!team_.mates().empty() && weights.cover > 0) team_position_.emplace(seen, team_, duel_);
  }

  FightPlan plan(Breadth breadth) {
    const PolicyQuery query =
        policy_query(seen_, duel_.we_now(), duel_.they_now(), duel_.hidden_now());
    const PolicyNetwork::Outputs outputs = networks_.policy.run(query.features);
    expect_replies(query.theirs.chances_in(outputs), breadth.replies);
    if (is_skilled(seen_.driver)) expect_other_enemies();

    MovePicker picker(query.ours.chances_in(outputs));
    play_out(picker, breadth.moves);
    const Option* best = &best_checked();
    while (best->loss > 0 && options_.size() < move_count) {
      play_out(picker, sim::most_flights_together / 2);
      best = &best_checked();
    }

    FightPlan plan;
    plan.move = move_numbered(best->move);
    for (Option& option : options_) {
      while (breadth.checks_all && option.checked != Checked::the_way_out) check_further(option);
      plan.played_out.push_back({option.move, option.worth, option.prospect.posture});
    }
    if (const auto stop = stop_for(seen_, enemy_, best->feared)) {
      plan.move = *stop;
    } else if (seen_.explanation != nullptr) {
      explain(*best);
    }
    return plan;
  }

 private:
  static constexpr std::size_t most_other_enemies = 2;
  static constexpr std::size_t most_enemy_moves = Breadth::most_replies + most_other_enemies;
  static constexpr std::size_t most_flights = most_enemy_moves + move_count;

  struct EnemyMove {
    const Duel* duel = nullptr;
    double weight = 0;  ///< for the target, its chance
    Prospect prospect;
  };

  enum class Checked { nothing, this_turn, the_way_out };

  struct Option {
    std::size_t move = 0;
    Prospect prospect;
    double worth = 0;
    double loss = 0;  ///< to obstacles; the worth allows for it
    double collision_chance = 0;
    Checked checked = Checked::nothing;
    std::optional<Contact> feared;
  };

  void add_attempt(const Fighter& fighter, std::size_t move) {
    attempts_.push_back({&fighter.vehicle(), fighter.car().motion, move_numbered(move)});
  }

  /// An enemy that is after a team-mate drives as it would in a duel with that car.
  void allow_for_a_team_mate(Chances& chances) const {
    constexpr double least_share = 0.1;
    const auto [prey, chance] = team_.prey_of(enemy_);
    const double share = std::min(1.0, 2 * chance);
    if (share < least_share) return;
    const Fighter mate(seen_, *prey);
    const PolicyQuery query = policy_query(seen_, {mate, mate.hull, mate.present_posture(seen_)},
                                           duel_.they_now(), false);
    const Chances against_it = query.theirs.chances_in(networks_.policy.run(query.features));
    for (std::size_t move = 0; move < move_count; ++move)
      chances[move] += static_cast<float>(share) * (against_it[move] - chances[move]);
  }

  void expect_replies(Chances chances, std::size_t count) {
    const float holding =
        chance_of_holding_course(duel_.we_now().posture, duel_.they_now().posture);
    for (float& chance : chances) chance *= 1 - holding;
    chances[coasting_move] += holding;
    if (team_position_) allow_for_a_team_mate(chances);
    MovePicker picker(chances);
    static_vector<std::size_t, Breadth::most_replies> replies;
    while (replies.size() < count) replies.push_back(picker.next());
    for (const std::size_t reply : replies) {
      add_attempt(duel_.them(), reply);
      enemy_moves_.push_back({&duel_, picker.share_of(reply)});
    }
  }

  /// A share of each move's worth comes from a duel with each of the nearest, as if it coasted. One
  /// that is after a team-mate counts for less.
  void expect_other_enemies() {
    constexpr double share = 0.4;
    constexpr double range_m = 60;
    std::size_t looked_at = 0;
    for (const sim::SeenCar* other : neighbours_of(seen_, Allegiance::enemies, range_m)) {
      if (other->id == enemy_.id || ++looked_at > most_other_enemies ||
          !seen_.setting.terrain.clear_between(seen_.self.position(), other->position()))
        continue;
      const Duel& duel = other_duels_.emplace_back(seen_, *other, weights_, networks_.value);
      add_attempt(duel.them(), coasting_move);
      enemy_moves_.push_back(
          {&duel, share * weights_.wariness * (1 - team_.prey_of(*other).chance / 2)});
    }
  }

  /// Flies all new attempts together. The enemies' come first, and then those of `options_`.
  void fly_new_attempts() {
    const std::size_t flown = candidates_.size();
    candidates_.resize(attempts_.size());
    fly_candidates(seen_.ground, std::span(attempts_.data(), attempts_.size()).subspan(flown),
                   std::span(candidates_.data(), candidates_.size()).subspan(flown));
    for (std::size_t i = flown; i < attempts_.size(); ++i) {
      Prospect& prospect = i < enemy_moves_.size() ? enemy_moves_[i].prospect
                                                   : options_[i - enemy_moves_.size()].prospect;
      prospect = prospect_of(seen_, *attempts_[i].vehicle, candidates_[i]);
    }
  }

  /// Holds every line of fire to the target after the turn.
  Box field_of_fire() const {
    const Vec2 along = unit(enemy_.position() - seen_.self.position());
    Aabb field;
    const auto add = [&](const Prospect& prospect) {
      field = merge(field, around(unrotate(prospect.posture.body.centre, along)));
    };
    for (const Option& option : options_) add(option.prospect);
    for (const EnemyMove& they : enemy_moves_) {
      if (they.duel == &duel_) add(they.prospect);
    }
    return {rotate(field.centre(), along), along, field.size().x / 2, field.size().y / 2};
  }

  /// Adds up to `count` more options.
  void play_out(MovePicker& picker, std::size_t count) {
    const std::size_t played = options_.size();
    while (options_.size() < std::min(move_count, played + count)) {
      options_.push_back({picker.next()});
      add_attempt(duel_.us(), options_.back().move);
    }
    fly_new_attempts();
    const std::vector<Segment> cover = cover_in(look_, enemy_.id, field_of_fire());
    for (std::size_t i = played; i < options_.size(); ++i) weigh(options_[i], cover);
  }

  void weigh(Option& option, std::span<const Segment> cover) {
    constexpr double usual_whim = 0.004;
    constexpr double slip_without_skill = 0.32;
    for (const EnemyMove& they : enemy_moves_) {
      const bool is_target = they.duel == &duel_;
      const Duel::Outcome outcome = they.duel->after(option.prospect, they.prospect,
                                                     cover.first(is_target ? cover.size() : 0));
      option.worth += they.weight * outcome.worth;
      if (is_target && outcome.collides) option.collision_chance += they.weight;
    }
    option.worth += slips_.uniform(0, usual_whim * weights_.whim +
                                          (1 - seen_.driver.skill) * slip_without_skill) -
                    duel_.unsteadiness(move_numbered(option.move));
    option.worth += worth_to_the_team(option.prospect.posture);
  }

  /// Only the differences between one turn's moves mean anything.
  double worth_to_the_team(const Posture& posture) const {
    if (!team_position_) return 0;
    return weights_.cover * networks_.team.run(team_position_->features_at(posture))[0];
  }

  void charge(Option& option, const Contact& contact, double least_loss) {
    constexpr double any_hard_crash = 2;
    constexpr double any_wall = 0.5;
    double loss =
        least_loss + worth_of_a_kill * harm_of(seen_, contact) * duel_.us().hull.kills_per_point();
    if (contact.kind == ContactKind::wall) loss += any_wall;
    if (contact.hazard == nullptr) {
      if (!option.feared) option.feared = contact;
      if (contact.severity() > hard_crash_speed)
        loss += any_hard_crash * contact.severity() / hard_crash_speed;
    }
    if (loss > 0 && !shunned_) shunned_ = {contact, option.move};
    option.worth -= loss;
    option.loss += loss;
  }

  void check_further(Option& option) {
    constexpr double any_crash = 0.1;
    const Candidate& candidate = *option.prospect.candidate;
    if (option.checked == Checked::nothing) {
      option.checked = Checked::this_turn;
      if (const auto crash = look_.first_crash(candidate.sweep(), margins))
        charge(option, *crash, any_crash);
      for (const Contact& object : look_.objects_touched(candidate.sweep(), margins))
        charge(option, object, 0);
    } else {
      option.checked = Checked::the_way_out;
      if (const auto trap = trap_after(look_, candidate, margins)) charge(option, *trap, any_crash);
    }
  }

  /// Looking for obstacles is slow, so only the leading move is checked, until one keeps its lead.
  const Option& best_checked() {
    while (true) {
      Option& option = *std::ranges::max_element(options_, {}, &Option::worth);
      if (option.checked == Checked::the_way_out) return option;
      check_further(option);
    }
  }

  void explain(const Option& best) const {
    constexpr double likely_enough = 0.25;
    const auto [coasting] = candidates_of(seen_.ground, duel_.them().vehicle(), {enemy_.motion},
                                          std::array{sim::Move{}});
    const bool rams = best.collision_chance > likely_enough ||
                      first_touch(best.prospect.candidate->sweep(), coasting.sweep(), {});
    look_.explain(best.prospect.candidate->path);
    seen_.explain(rams ? "ram" : "gun run", [&] {
      return fmt::format(
          "{}against car {}, the best of {} moves is worth {:+.2f} of a kill, with a "
          "{:.0f}% chance of a collision",
          shunned_ && shunned_->second != best.move
              ? describe(shunned_->first) + " is in the way of a better move; "
              : "",
          enemy_.id, options_.size(), best.worth - worth_to_the_team(best.prospect.posture),
          100 * best.collision_chance);
    });
  }

  const Situation& seen_;
  const sim::SeenCar& enemy_;
  const content::FightWeights& weights_;
  const Networks& networks_;
  Duel duel_;
  static_vector<Duel, most_other_enemies> other_duels_;
  LookAhead look_;
  Team team_;
  std::optional<TeamPosition> team_position_;
  Dice slips_;
  static_vector<sim::Attempt, most_flights> attempts_;
  static_vector<Candidate, most_flights> candidates_;
  static_vector<EnemyMove, most_enemy_moves> enemy_moves_;
  static_vector<Option, move_count> options_;
  /// What stood in the way of the move that would otherwise have been worth most, and that move.
  std::optional<std::pair<Contact, std::size_t>> shunned_;
};

}  // namespace

Breadth breadth_of(const content::Driver& driver) {
  constexpr Breadth wide{.moves = 14, .replies = 10};
  constexpr Breadth narrow{.moves = 4, .replies = 2};
  return is_skilled(driver) ? wide : narrow;
}

FightPlan plan_fight(const Situation& seen, const sim::SeenCar& enemy,
                     const content::FightWeights& weights, Breadth breadth,
                     const Networks& networks) {
  return Planner(seen, enemy, weights, networks).plan(breadth);
}

}  // namespace wreckon::ai::fight
