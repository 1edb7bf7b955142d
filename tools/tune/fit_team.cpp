// A policy gradient: drivers choose among their good moves at random, and the network learns to
// favour those after which the team did better than a second network, the critic, had expected.
#include <fmt/format.h>

#include <map>
#include <memory>
#include <ranges>
#include <utility>

#include "ai/drivers/fight/team_valuation.hpp"
#include "fit.hpp"
#include "play.hpp"
#include "sparring/bots.hpp"
#include "training.hpp"
#include "wreckon/ai/chase.hpp"

namespace wreckon::tune {
namespace {

namespace fight = ai::fight;
using fight::TeamNetwork;

/// One car's choice of a move.
struct Decision {
  struct Option {
    TeamNetwork::Inputs features;
    double chance = 0;
    bool was_chosen = false;
  };

  Example<TeamNetwork> for_the_critic;  ///< of the best move, so that it does not show the choice
  std::vector<Option> options;
  double advantage = 0;  ///< of what followed, over what the critic expected
};

struct TeamTurn {
  std::optional<Decision> decision;
  double reward = 0;
};

std::optional<sim::Move> explore(const ai::Situation& seen, const Networks& networks,
                                 std::optional<Decision>& decision) {
  constexpr double temperature = 0.025;
  constexpr double least_share = 0.01;
  // Fewer replies than an ace weighs, so that matches are quicker.
  constexpr fight::Breadth breadth{.moves = 14, .replies = 5, .checks_all = true};
  const sim::SeenCar* enemy = ai::choose_target(seen);
  const fight::Team team(seen);
  if (enemy == nullptr || team.mates().empty()) return std::nullopt;
  const fight::FightPlan plan =
      fight::plan_fight(seen, *enemy, seen.driver.weights, breadth, networks);
  const std::vector<double> shares = shares_by_worth(plan, temperature);
  const fight::PlayedOut& best = plan.played_out[std::ranges::max_element(shares) - shares.begin()];
  if (plan.move != fight::move_numbered(best.move)) return plan.move;

  std::size_t chosen = 0;
  for (double left = seen.dice("explore").uniform(); chosen + 1 < shares.size(); ++chosen) {
    left -= shares[chosen];
    if (left < 0) break;
  }
  const fight::Duel duel(seen, *enemy, seen.driver.weights, networks.value);
  const fight::TeamPosition position(seen, team, duel);
  decision = Decision{{position.features_at(best.posture)}};
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (i != chosen && shares[i] < least_share) continue;
    decision->options.push_back(
        {position.features_at(plan.played_out[i].posture), shares[i], i == chosen});
  }
  return fight::move_numbered(plan.played_out[chosen].move);
}

double lead_of(const game::Match& match, TeamId team) {
  double lead = 0;
  for (const sim::Car& car : match.world().cars) {
    if (!car.active()) continue;
    lead += (car.team == team ? 1 : -1) *
            (fight::prize + fight::Hull(match.atlas()->catalogue(), car).strength());
  }
  return lead;
}

class TeamTraining {
 public:
  explicit TeamTraining(const FitOptions& options)
      : dice_(options.seed),
        networks_(fight::fitted_networks),
        critic_(random_network<TeamNetwork>(dice_)),
        team_trainer_(options.fresh ? random_network<TeamNetwork>(dice_) : networks_.team),
        critic_trainer_(critic_) {
    networks_.team = team_trainer_.latest();
  }

  Networks networks() const { return {networks_.value, networks_.policy, team_trainer_.average()}; }

  /// Gives the mean lead over aces who have no care for their team.
  double run_generation(float rate) {
    constexpr int maps = 4;
    constexpr int matches_a_map = 40;
    double lead = 0;
    for (int map = 0; map < maps; ++map) {
      const std::uint64_t seed = sparring::training_map_seed(dice_);
      const nav::AtlasPtr atlas = test::with_loner(test::random_arena(seed));
      for (int match = 0; match < matches_a_map; match += 2) {
        play(atlas, "ace");
        lead += play(atlas, "loner");
      }
    }
    train(rate);
    return 2 * lead / (maps * matches_a_map);
  }

 private:
  double play(const nav::AtlasPtr& atlas, const std::string& rival) {
    constexpr int longest_turns = 50;
    constexpr double share_of_equal_cars = 0.8;
    constexpr std::array sizes{2, 3, 4, 4, 4, 5};
    const int cars_a_side = sizes.at(dice_.below(sizes.size()));
    std::map<CarId, std::vector<TeamTurn>> turns;
    const test::Bot learner = [&](const ai::Situation& seen) {
      turns[seen.self.id].resize(seen.turn);
      return explore(seen, networks_, turns[seen.self.id].back().decision);
    };
    test::Duellist ours = random_car(atlas->catalogue(), dice_);
    test::Duellist theirs =
        dice_.chance(share_of_equal_cars) ? ours : random_car(atlas->catalogue(), dice_);
    ours.bot = learner;
    theirs.driver = rival;
    if (rival == ours.driver) theirs.bot = learner;

    double lead = 0;
    const test::Watcher watch = [&](const game::Match& match, const sim::Outcome& outcome) {
      const TeamId team = match.world().find(1)->team;
      const double before = std::exchange(lead, lead_of(match, team));
      const double reward = lead - before - luck_of(match, outcome, team);
      for (auto& [car, its_turns] : turns) {
        its_turns.resize(match.turn() - 1);
        its_turns.back().reward = match.world().find(car)->team == team ? reward : -reward;
      }
    };
    test::play_duel(atlas, game::Mode::arena, ours, theirs, dice_.next(), watch,
                    {cars_a_side, longest_turns});
    for (auto& [car, its_turns] : turns) keep_decisions(its_turns);
    return lead;
  }

  /// Judges them by generalised advantage estimation.
  void keep_decisions(std::span<TeamTurn> turns) {
    constexpr double discount = 0.97;
    constexpr double trace = 0.8;
    double worth = 0;
    for (auto& [decision, reward] : std::views::reverse(turns)) {
      worth = reward + discount * worth;
      if (!decision) continue;
      const double expected = critic_.run(decision->for_the_critic.features)[0];
      decision->for_the_critic.wanted = {static_cast<float>(worth)};
      decision->advantage = worth - expected;
      decisions_.push_back(std::move(*decision));
      worth = std::lerp(expected, worth, trace);
    }
  }

  void reinforce(const Decision& decision) {
    double total = 0;
    for (const Decision::Option& option : decision.options) total += option.chance;
    for (const auto& [features, chance, was_chosen] : decision.options) {
      team_trainer_.reinforce(features,
                              decision.advantage * ((was_chosen ? 1 : 0) - chance / total));
    }
  }

  void train(float rate) {
    constexpr std::size_t batch_size = 256;
    constexpr float critics_rate = 0.001F;
    std::vector<const Example<TeamNetwork>*> examples;
    examples.reserve(decisions_.size());
    for (std::size_t left = decisions_.size(); left > 0; --left) {
      Decision& last = decisions_[left - 1];
      std::swap(last, decisions_[dice_.below(left)]);
      reinforce(last);
      examples.push_back(&last.for_the_critic);
      if (left % batch_size == 1) team_trainer_.step(rate);
    }
    critic_trainer_.train(examples, critics_rate, dice_);
    decisions_.clear();
    networks_.team = team_trainer_.latest();
    critic_ = critic_trainer_.average();
  }

  Dice dice_;
  Networks networks_;
  TeamNetwork critic_;
  Trainer<TeamNetwork> team_trainer_;
  Trainer<TeamNetwork> critic_trainer_;
  std::vector<Decision> decisions_;
};

}  // namespace

void fit_team(const FitOptions& options) {
  constexpr int generations_a_report = 20;
  const auto training = std::make_unique<TeamTraining>(options);
  double leads = 0;
  int count = 0;
  for (int generation = 1; generation <= options.generations; ++generation) {
    leads += training->run_generation(options.rate_in(generation));
    ++count;
    if (count < generations_a_report && generation != options.generations) continue;
    save(training->networks(), options.file);
    fmt::print("generation {}: a mean lead of {:.2f} kills over aces who fight alone\n", generation,
               std::exchange(leads, 0) / std::exchange(count, 0));
    std::fflush(stdout);
  }
}

}  // namespace wreckon::tune
