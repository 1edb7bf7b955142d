#include "fit.hpp"

#include <fmt/format.h>

#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "episode.hpp"
#include "play.hpp"
#include "sparring/bots.hpp"
#include "wreckon/ai/chase.hpp"

namespace wreckon::tune {
namespace {

namespace fight = ai::fight;

struct Rival {
  std::string_view name;
  std::string_view driver = "regular";
  test::Bot bot;  ///< empty if it learns too
};

/// A driver's own choice, made as a bot so that the learner can be told of it.
Rival driver_as_rival(std::string_view driver, const Networks& networks) {
  return {driver, driver, [&networks](const ai::Situation& seen) -> std::optional<sim::Move> {
            const sim::SeenCar* enemy = ai::choose_target(seen);
            if (enemy == nullptr) return std::nullopt;
            if (seen.driver.tactics == content::Tactics::simple) return ai::attack(seen, *enemy);
            return fight::plan_fight(seen, *enemy, seen.driver.weights,
                                     fight::breadth_of(seen.driver), networks)
                .move;
          }};
}

Rival random_rival(const Networks& networks, Dice& dice) {
  // Each is a share of what those before it leave.
  constexpr double self_play = 0.1;
  constexpr double rookies = 0.1;
  constexpr double regulars = 0.17;
  constexpr double random_scorers = 0.45;
  if (dice.chance(self_play)) return {"itself", "ace"};
  if (dice.chance(rookies)) return driver_as_rival("rookie", networks);
  if (dice.chance(regulars)) return driver_as_rival("regular", networks);
  if (dice.chance(random_scorers)) return {.name = "others", .bot = sparring::random_scorer(dice)};
  const std::span<const sparring::Partner> all = sparring::partners();
  while (true) {
    const sparring::Partner& partner = all[dice.below(all.size())];
    if (!partner.held_back) return {.name = partner.name, .bot = partner.bot};
  }
}

struct Score {
  int wins = 0;
  int duels = 0;
};

void play(const Networks& networks, const nav::AtlasPtr& atlas, Dice& dice,
          std::deque<Episode>& episodes, std::map<std::string_view, Score>& scores) {
  constexpr double share_of_equal_cars = 0.7;
  // A few endless duels would otherwise supply most of the positions.
  constexpr int longest_duel_turns = 75;
  std::array<test::Duellist, 2> cars{random_car(atlas->catalogue(), dice)};
  const bool equal = dice.chance(share_of_equal_cars);
  cars[1] = equal ? cars[0] : random_car(atlas->catalogue(), dice);
  const Rival rival = random_rival(networks, dice);
  cars[1].driver = rival.driver;

  const std::array learners{&episodes.emplace_back(1),
                            rival.bot ? nullptr : &episodes.emplace_back(2)};
  std::array<std::optional<sim::Move>, 2> moves;
  for (std::size_t seat = 0; seat < cars.size(); ++seat) {
    cars[seat].bot = [&, seat](const ai::Situation& seen) {
      moves[seat] = learners[seat] ? learners[seat]->drive(seen, networks) : rival.bot(seen);
      return moves[seat];
    };
  }
  const test::Watcher watch = [&](const game::Match& match, const sim::Outcome& outcome) {
    for (std::size_t seat = 0; seat < cars.size(); ++seat) {
      if (learners[seat]) learners[seat]->watch(match, outcome, moves[1 - seat]);
    }
  };
  const test::DuelResult result =
      test::play_duel(atlas, game::Mode::arena, cars[0], cars[1], dice.next(), watch,
                      {.turns = longest_duel_turns});
  if (!equal || cars[0].weapons || result.reached_limit) return;
  scores[rival.name].wins += result.winner == 0;
  ++scores[rival.name].duels;
}

}  // namespace

void fit_duel(const FitOptions& options) {
  constexpr int maps_a_generation = 5;
  constexpr int duels_a_map = 80;
  constexpr std::size_t generations_remembered = 60;
  constexpr std::size_t generations_a_label = 10;
  constexpr int generations_a_report = 25;
  Dice dice(options.seed);
  Networks networks = fight::fitted_networks;
  if (options.fresh) {
    networks.value = random_network<fight::ValueNetwork>(dice);
    networks.policy = random_network<fight::PolicyNetwork>(dice);
  }
  const auto value = std::make_unique<Trainer<fight::ValueNetwork>>(networks.value);
  const auto policy = std::make_unique<Trainer<fight::PolicyNetwork>>(networks.policy);
  std::deque<std::deque<Episode>> remembered;
  std::map<std::string_view, Score> scores;
  for (int generation = 1; generation <= options.generations; ++generation) {
    if (remembered.size() == generations_remembered) remembered.pop_front();
    remembered.emplace_back();
    for (int map = 0; map < maps_a_generation; ++map) {
      const std::uint64_t seed = sparring::training_map_seed(dice);
      const nav::AtlasPtr atlas = map == 0 ? test::rocky_arena(seed) : test::random_arena(seed);
      for (int duel = 0; duel < duels_a_map; ++duel)
        play(networks, atlas, dice, remembered.back(), scores);
    }

    Examples examples;
    for (std::size_t age = 0; age < remembered.size(); ++age) {
      for (Episode& episode : remembered.rbegin()[static_cast<std::ptrdiff_t>(age)]) {
        if (age % generations_a_label == 0) episode.label(networks.value);
        episode.add_to(examples);
      }
    }
    const float rate = options.rate_in(generation);
    const double value_loss = value->train(examples.value, rate, dice);
    const double policy_loss = policy->train(examples.policy, rate, dice);
    networks.value = value->average();
    networks.policy = policy->average();

    if (generation % generations_a_report != 0 && generation != options.generations) continue;
    save(networks, options.file);
    fmt::print(
        "generation {}: {} positions, losses {:.4f} and {:.3f}; in equal stock cars it beats",
        generation, examples.value.size(), value_loss, policy_loss);
    for (const auto& [name, score] : std::exchange(scores, {}))
      fmt::print(" {} {}%", name, 100 * score.wins / score.duels);
    fmt::print("\n");
    std::fflush(stdout);
  }
}

}  // namespace wreckon::tune
