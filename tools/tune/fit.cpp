#include "fit.hpp"

#include <fmt/format.h>

#include <deque>
#include <fstream>
#include <map>
#include <ranges>
#include <utility>

#include "ai/drivers/fight/planner.hpp"
#include "ai/drivers/fight/valuation.hpp"
#include "sparring/bots.hpp"
#include "training.hpp"
#include "wreckon/ai/chase.hpp"
#include "wreckon/ai/harm.hpp"
#include "wreckon/content/fitting.hpp"
#include "wreckon/sim/objects.hpp"

namespace wreckon::tune {
namespace {

namespace fight = ai::fight;

/// A few endless duels would otherwise supply most of the positions.
constexpr int longest_duel_turns = 75;
constexpr int duels_a_generation = 400;
constexpr std::size_t generations_remembered = 40;
constexpr int steps_a_generation = 3000;
constexpr std::size_t batch_size = 256;
constexpr double share_of_random_moves = 0.02;
/// The lambda of TD(lambda): how far a turn is judged by what really followed.
constexpr double trace = 0.6;
/// So that a fighter would rather win soon than late.
constexpr double cost_of_a_turn = 0.004;

/// One car's view of the start of a turn.
struct Moment {
  Example example;
  double lead = 0;
  double luck = 0;  ///< what the dice gave it in the turn, beyond their chances
  bool explored = false;
};

struct Episode {
  std::vector<Moment> moments;
  std::optional<double> result;  ///< absent if time ran out
};

/// Drives one car with `network`, and keeps what it sees.
class Learner {
 public:
  Learner(const Network& network, CarId car, Episode& episode)
      : network_(network), car_(car), episode_(episode) {}

  std::optional<sim::Move> operator()(const ai::Situation& seen) {
    const sim::SeenCar* enemy = ai::nearest_enemy(seen);
    if (enemy == nullptr) return std::nullopt;
    const fight::Fighter us(seen, seen.self);
    const fight::Fighter them(seen, *enemy);
    const Segment line{seen.self.position(), enemy->position()};
    const bool hidden = !seen.setting.terrain.clear_between(line.a, line.b) ||
                        sim::is_obscured(seen.view.smoke, line);
    Moment& moment = episode_.moments.emplace_back();
    moment.example.features =
        fight::features_of({us, us.hull, us.present_posture(seen)},
                           {them, them.hull, them.present_posture(seen)}, hidden);
    moment.lead = fight::lead_of(us.hull, them.hull);
    if (ai::choose_target(seen) == nullptr) return std::nullopt;

    const sim::Move move = fight::planned_move(seen, *enemy, seen.driver.weights, network_);
    Dice dice = seen.dice("explore");
    moment.explored = dice.chance(share_of_random_moves);
    return moment.explored ? sim::Move{dice.uniform(-1, 1), dice.uniform(-1, 1)} : move;
  }

  void watch(const game::Match& match, const sim::Outcome& outcome) {
    const content::Catalogue& catalogue = match.atlas()->catalogue();
    const auto hull_of = [&](CarId id) { return fight::Hull(catalogue, *match.world().find(id)); };
    for (const sim::Event& event : outcome.events) {
      const bool hit = event.type == sim::EventType::hit && !event.object && !event.reason;
      if (!hit && event.type != sim::EventType::shot) continue;
      const double kills = ai::harm_of_a_hit(catalogue.weapons[*event.weapon]) *
                           hull_of(*event.other).kills_per_point();
      episode_.moments.back().luck += (event.car == car_ ? 1 : -1) * (hit ? 1 : -*event.chance) *
                                      fight::worth_of_a_kill * kills;
    }
    if (!match.result()) return;
    const fight::Hull ours = hull_of(car_);
    const fight::Hull theirs = hull_of(3 - car_);
    if (ours.wrecked() || theirs.wrecked()) episode_.result = fight::lead_of(ours, theirs);
  }

 private:
  const Network& network_;
  CarId car_;
  Episode& episode_;
};

/// Works out what each moment turned out to be worth, and adds those that can be learnt from.
void add_examples(const Network& network, Episode& episode, std::vector<const Example*>& examples) {
  std::optional<double> next = episode.result;
  for (auto& moment : std::views::reverse(episode.moments)) {
    const double guess = moment.lead + network.run(moment.example.features).output;
    if (!next || moment.explored) {
      next = guess;
      continue;
    }
    // Luck averages nothing, so taking it out leaves less noise and the same mean.
    const double worth = *next - moment.luck - cost_of_a_turn;
    moment.example.wanted = static_cast<float>(worth - moment.lead);
    examples.push_back(&moment.example);
    next = std::lerp(guess, worth, trace);
  }
}

/// Mostly stock, but often with any weapons that fit, so that no loadout is strange to the network.
test::Duellist random_car(const content::Catalogue& catalogue, Dice& dice) {
  constexpr double share_of_stock = 0.75;
  constexpr std::size_t most_tries = 6;
  test::Duellist car{.chassis = catalogue.chassis[dice.below(catalogue.chassis.size())].name};
  if (dice.chance(share_of_stock)) return car;
  car.weapons.emplace();
  for (std::size_t tries = dice.below(most_tries + 1); tries > 0; --tries) {
    const content::Weapon& weapon = catalogue.weapons[dice.below(catalogue.weapons.size())];
    car.weapons->push_back(
        {weapon.name, weapon.mounts[dice.chance(0.5) ? 0 : dice.below(weapon.mounts.size())]});
    if (content::objection_to_build(catalogue, {.chassis = car.chassis, .weapons = car.weapons}))
      car.weapons->pop_back();
  }
  return car;
}

/// Null for the network itself. One with no bot is a driver.
const sparring::Partner* random_partner(Dice& dice) {
  constexpr double share_of_self_play = 0.2;
  if (dice.chance(share_of_self_play)) return nullptr;
  constexpr double share_of_the_rookie = 0.2;
  static const sparring::Partner rookie{"rookie"};
  if (dice.chance(share_of_the_rookie)) return &rookie;
  // The first few on the list are the strongest, and so have most to teach.
  constexpr double share_of_the_strongest = 0.4;
  constexpr std::size_t strongest = 3;
  const std::span<const sparring::Partner> all = sparring::partners();
  while (true) {
    const sparring::Partner& partner =
        all[dice.below(dice.chance(share_of_the_strongest) ? strongest : all.size())];
    if (!partner.held_back) return &partner;
  }
}

struct Score {
  int wins = 0;
  int duels = 0;
};

void play(const Network& network, const nav::AtlasPtr& atlas, Dice& dice,
          std::deque<Episode>& episodes, std::map<std::string_view, Score>& scores) {
  constexpr double share_of_equal_cars = 0.7;
  std::array<test::Duellist, 2> cars{random_car(atlas->catalogue(), dice)};
  const bool equal = dice.chance(share_of_equal_cars);
  cars[1] = equal ? cars[0] : random_car(atlas->catalogue(), dice);
  const sparring::Partner* partner = random_partner(dice);
  std::deque<Learner> learners;
  for (CarId id = 1; id <= (partner == nullptr ? 2 : 1); ++id) {
    cars[id - 1].bot = std::ref(learners.emplace_back(network, id, episodes.emplace_back()));
  }
  if (partner != nullptr) cars[1] = partner->in(cars[1]);
  if (partner != nullptr && !partner->bot) cars[1].driver = partner->name;
  const test::DuelResult result =
      test::play_duel(atlas, game::Mode::arena, cars[0], cars[1], dice.next(),
                      [&](const game::Match& match, const sim::Outcome& outcome) {
                        for (Learner& learner : learners) learner.watch(match, outcome);
                      },
                      {.turns = longest_duel_turns});
  if (partner == nullptr || !equal || cars[0].weapons || result.reached_limit) return;
  scores[partner->name].wins += result.winner == 0;
  ++scores[partner->name].duels;
}

}  // namespace

void fit(const FitOptions& options) {
  constexpr int duels_a_map = 40;
  constexpr int generations_a_report = 4;
  constexpr float last_share_of_rate = 0.15F;
  Dice dice(options.seed);
  Trainer trainer(options.fresh ? random_network(dice) : fight::fitted_network);
  std::deque<std::deque<Episode>> remembered;
  std::map<std::string_view, Score> scores;
  for (int generation = 1; generation <= options.generations; ++generation) {
    if (remembered.size() == generations_remembered) remembered.pop_front();
    remembered.emplace_back();
    for (int map = 0; map < duels_a_generation / duels_a_map; ++map) {
      const std::uint64_t seed = sparring::training_map_seed(dice);
      const nav::AtlasPtr atlas = map == 0 ? test::rocky_arena(seed) : test::random_arena(seed);
      for (int duel = 0; duel < duels_a_map; ++duel)
        play(trainer.average(), atlas, dice, remembered.back(), scores);
    }

    std::vector<const Example*> examples;
    for (std::deque<Episode>& episodes : remembered) {
      for (Episode& episode : episodes) add_examples(trainer.average(), episode, examples);
    }
    const float rate =
        options.rate *
        std::lerp(1.0F, last_share_of_rate, static_cast<float>(generation) / options.generations);
    // A few positions, gone over many times, would only be learnt by heart.
    const int steps =
        std::min(steps_a_generation, static_cast<int>(2 * examples.size() / batch_size));
    std::array<const Example*, batch_size> batch{};
    double error = 0;
    for (int step = 0; step < steps; ++step) {
      std::ranges::generate(batch, [&] { return examples[dice.below(examples.size())]; });
      error += trainer.step(batch, rate) / steps;
    }

    if (!(std::ofstream(options.file) << source_of(trainer.average()) << std::flush))
      throw std::runtime_error("cannot write " + options.file.string());
    if (generation % generations_a_report != 0) continue;
    fmt::print("generation {}: {} positions, error {:.3f}; in equal stock cars it beats",
               generation, examples.size(), std::sqrt(error));
    for (const auto& [name, score] : std::exchange(scores, {}))
      fmt::print(" {} {}%", name, 100 * score.wins / score.duels);
    fmt::print("\n");
    std::fflush(stdout);
  }
}

}  // namespace wreckon::tune
