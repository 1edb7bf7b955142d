#include "planner.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "fighters_view.hpp"
#include "wreckon/ai/harm.hpp"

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

/// For moves that are only guessed at.
constexpr Margins rough_margins{.resolution_m = 1.5};

using ByMove = std::array<double, own_moves.size()>;
using ByReply = std::array<double, plain_moves.size()>;

/// A car's candidates for one turn, and where each leaves it.
template <std::size_t Count>
struct Choices {
  template <class CrashOf>
  Choices(const sim::Ground& ground, const sim::Vehicle& vehicle, const Fighter& fighter,
          const Origin& start, const std::array<sim::Move, Count>& moves, CrashOf crash_of)
      : candidates(candidates_of(ground, vehicle, start, moves)) {
    for (std::size_t i = 0; i < Count; ++i) {
      crashes[i] = crash_of(candidates[i].sweep());
      prospects[i] = prospect_of(vehicle, fighter, candidates[i], crashes[i]);
    }
  }
  // Prospects point into the candidates.
  Choices(const Choices&) = delete;
  Choices& operator=(const Choices&) = delete;

  std::array<Candidate, Count> candidates;
  std::array<std::optional<Contact>, Count> crashes;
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

/// The walls, standing cars and smoke that could block a line of fire within `area`.
std::vector<Segment> cover_in(const LookAhead& look, CarId enemy, const Aabb& area) {
  std::vector<Segment> found;
  look.seen().setting.terrain.for_each_wall_in(area, [&](const content::Wall& wall) {
    if (overlaps(area, wall.segment)) found.push_back(wall.segment);
  });
  for (const Obstacle& obstacle : look.obstacles()) {
    if (obstacle.car == nullptr || obstacle.car->id == enemy || obstacle.is_moving() ||
        !overlaps(area, obstacle.bounds))
      continue;
    const auto corners = obstacle.body_at(0).grown(margins.car_m).corners();
    found.insert(found.end(), {{corners[0], corners[2]}, {corners[1], corners[3]}});
  }
  for (const sim::Object* cloud : look.seen().view.smoke) {
    const double radius_m = cloud->radius_m;
    if (cloud->effects.visibility_m > radius_m || !contains(area.grown(radius_m), cloud->position)) continue;
    for (const Vec2 half : {Vec2{radius_m, 0}, Vec2{0, radius_m}}) {
      found.push_back({cloud->position - half, cloud->position + half});
    }
  }
  return found;
}

class Planner {
 public:
  Planner(const Situation& seen, const sim::SeenCar& enemy, Stance stance, double urgency)
      : seen_(seen),
        enemy_(enemy),
        duel_(seen, enemy, stance, urgency),
        look_(look_past(seen, enemy, stance == Stance::ram)),
        their_vehicle_(sim::vehicle_of(seen.setting, enemy)),
        ours_(our_choices({seen.self.motion}, own_moves)),
        theirs_(their_choices({enemy.motion})) {
    Aabb field;
    for (const Prospect& we : ours_.prospects) field = merge(field, around(we.later.body.centre));
    for (const Prospect& they : theirs_.prospects)
      field = merge(field, around(they.later.body.centre));
    cover_ = cover_in(look_, enemy.id,
                      merge(field, bounds_of(Segment{seen.self.position(), enemy.position()})));
    weigh_first_turn();
  }

  sim::Move best(Stance stance) {
    const bool further = seen_.driver.skill >= skill_to_look_further &&
                         distance(seen_.self.position(), enemy_.position()) < close_quarters_m;
    std::vector<Leader> leaders(further ? moves_looked_into : 1);
    std::ranges::generate(leaders, [&] { return take_leader(); });
    if (shunned_ && shunned_->second <= leaders.front().value) shunned_.reset();
    if (further) weigh_second_turn(leaders);
    const Leader chosen = std::ranges::max(leaders, {}, &Leader::value);
    if (const auto stop = stop_for(seen_, enemy_, feared_[chosen.move])) return *stop;
    explain(stance, chosen);
    return own_moves[chosen.move];
  }

 private:
  template <std::size_t Count>
  Choices<Count> our_choices(const Origin& start, const std::array<sim::Move, Count>& moves) const {
    const Margins wanted = start.slice == 0 ? margins : rough_margins;
    return {seen_.ground, seen_.vehicle,
            duel_.us(),   start,
            moves,        [&](const Sweep& sweep) { return look_.first_crash(sweep, wanted); }};
  }

  PlainChoices their_choices(const Origin& start) const {
    return {seen_.ground,
            their_vehicle_,
            duel_.them(),
            start,
            plain_moves,
            [&](const Sweep& sweep) { return look_.first_barrier(sweep, rough_margins); }};
  }

  void charge(std::size_t move, const Contact& contact, double loss) {
    constexpr double any_hard_crash = 2;
    constexpr double any_wall = 0.5;
    if (contact.hazard == nullptr && !feared_[move]) feared_[move] = contact;
    if (contact.kind == ContactKind::wall) loss += any_wall;
    if (contact.hazard == nullptr && contact.severity() > hard_crash_speed) {
      loss += any_hard_crash * contact.severity() / hard_crash_speed;
    }
    if (loss > 0 && (!shunned_ || values_[move] > shunned_->second))
      shunned_ = {contact, values_[move]};
    values_[move] -= loss;
  }

  void explain(Stance stance, const Leader& chosen) const {
    look_.explain(ours_.candidates[chosen.move].path);
    seen_.explain(stance == Stance::ram ? "ram" : "gun run", [&] {
      return fmt::format(
          "{}a ram at car {} {}; the best of {} moves is worth {:+.2f} of a kill{}",
          shunned_ ? describe(shunned_->first) + " is in the way of a better move; " : "",
          enemy_.id, stance == Stance::ram ? "would pay" : "is not worth the risk",
          own_moves.size(), chosen.value,
          duel_.urgency() > 0 ? "; it is not ahead, and time is passing" : "");
    });
  }

  /// What a move is worth whatever the enemy does: this turn's shots.
  double certain_value(const Prospect& we) const {
    const content::Catalogue& catalogue = seen_.setting.catalogue;
    const sim::SeenCar& self = seen_.self;
    const Posture now{sim::body_of(catalogue, self), self.motion.velocity,
                      sim::cornering(seen_.vehicle, self.motion, we.candidate->move)};
    const Posture target{sim::body_of(catalogue, enemy_), enemy_.motion.velocity};
    return duel_.us().fire(now, duel_.them(), target, 0);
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
      if (ours_.crashes[m]) charge(m, *ours_.crashes[m], ours_.prospects[m].crash_loss);
      for (const Contact& object : look_.objects_touched(ours_.candidates[m].sweep(), margins)) {
        charge(m, object, duel_.us().loss(harm_of(object.hazard->effects), sim::Side::front));
      }
    }
  }

  /// Looking for a way out is dear, so only the leader is checked, until one keeps its lead.
  Leader take_leader() {
    constexpr double any_trap = 0.1;
    while (true) {
      const std::size_t move = highest(values_);
      const Candidate& candidate = ours_.candidates[move];
      const auto trap = std::exchange(checked_[move], true) ? std::nullopt
                                                            : trap_after(look_, candidate, margins);
      if (!trap) return {move, std::exchange(values_[move], -infinity)};
      charge(move, *trap,
             any_trap + duel_.us().loss_in_impact(length(candidate.end.velocity), sim::Side::front,
                                                  infinity));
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
    const PlainChoices after_likeliest = their_choices(after(theirs_.candidates[likeliest]));
    const PlainChoices after_runner_up = their_choices(after(theirs_.candidates[runner_up]));
    for (auto& [move, value] : leaders) {
      const Prospect& first = ours_.prospects[move];
      const PlainChoices next = our_choices(after(*first.candidate), plain_moves);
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
  const sim::SeenCar& enemy_;
  Duel duel_;
  LookAhead look_;
  sim::Vehicle their_vehicle_;
  Choices<own_moves.size()> ours_;
  PlainChoices theirs_;
  std::vector<Segment> cover_;
  ByReply likelihoods_{};
  ByMove values_{};
  std::array<bool, own_moves.size()> checked_{};
  std::array<std::optional<Contact>, own_moves.size()> feared_;
  /// What stood in the way of the move that would otherwise have been worth most, and that worth.
  std::optional<std::pair<Contact, double>> shunned_;
};

}  // namespace

sim::Move planned_move(const Situation& seen, const sim::SeenCar& enemy, Stance stance,
                       double urgency) {
  return Planner(seen, enemy, stance, urgency).best(stance);
}

}  // namespace wreckon::ai::fight
