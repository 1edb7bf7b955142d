#include "weights.hpp"

#include <fmt/format.h>

#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include <utility>

#include "sparring/bots.hpp"
#include "wreckon/content/load.hpp"

namespace wreckon::tune {
namespace {

using content::FightWeights;

template <class Visit>
void for_each_weight(Visit visit) {
  boost::mp11::mp_for_each<
      boost::describe::describe_members<FightWeights, boost::describe::mod_public>>(
      [&](auto member) { visit(member.name, member.pointer); });
}

std::vector<test::Duellist> rivals_named(const content::Catalogue& catalogue,
                                         std::span<const std::string> names) {
  const auto as_rival = [&](const sparring::Partner& partner) {
    return test::Duellist{.driver = catalogue.drivers[catalogue.default_driver].name,
                          .bot = partner.bot};
  };
  std::vector<test::Duellist> rivals;
  for (const std::string& name : names) {
    const bool is_a_driver =
        std::ranges::count(catalogue.drivers, name, &content::Driver::name) > 0;
    rivals.push_back(is_a_driver ? test::Duellist{name} : as_rival(sparring::partner_named(name)));
  }
  for (const sparring::Partner& partner : sparring::partners()) {
    if (names.empty() && !partner.held_back) rivals.push_back(as_rival(partner));
  }
  return rivals;
}

/// The mean lead of `driver` over a few matches, which `dice` choose.
double lead_of(const content::Catalogue& catalogue, const content::Driver& driver,
               std::span<const test::Duellist> rivals, int cars_a_side, Dice dice) {
  constexpr int matches = 8;
  const nav::AtlasPtr atlas =
      test::with_driver(test::random_arena(sparring::training_map_seed(dice)), catalogue, driver);
  double lead = 0;
  for (int match = 0; match < matches; ++match) {
    test::Duellist rival = rivals[dice.below(rivals.size())];
    rival.chassis = catalogue.chassis[dice.below(catalogue.chassis.size())].name;
    lead += test::play_duel(atlas, game::Mode::arena, {driver.name, rival.chassis}, rival,
                            dice.next(), {}, {cars_a_side})
                .lead;
  }
  return lead / (matches * cars_a_side);
}

}  // namespace

// Simultaneous perturbation: each round scales every weight up or down at random, plays the same
// matches with that and with its opposite, and steps toward the better. A weight of 0 stays 0.
void tune_weights(const WeightsOptions& options) {
  constexpr double perturbation = 1.5;
  constexpr double first_step = 0.5;
  constexpr int rounds_a_report = 25;
  const auto catalogue = content::load_catalogue(options.catalogue);
  const std::vector<test::Duellist> rivals = rivals_named(*catalogue, options.rivals);
  content::Driver driver = catalogue->drivers[catalogue->driver_named(options.driver)];
  driver.name += " being tuned";
  Dice dice(options.seed);
  double leads = 0;
  for (int round = 1; round <= options.rounds; ++round) {
    FightWeights factors;
    for_each_weight([&](auto, auto weight) {
      factors.*weight = dice.chance(0.5) ? perturbation : 1 / perturbation;
    });
    const auto scaled = [&](double power) {
      content::Driver changed = driver;
      for_each_weight([&](auto, auto weight) {
        changed.weights.*weight = std::min(
            content::most_fight_weight, driver.weights.*weight * std::pow(factors.*weight, power));
      });
      return changed;
    };
    const Dice matches(dice.next());
    const double with = lead_of(*catalogue, scaled(1), rivals, options.cars_a_side, matches);
    const double against = lead_of(*catalogue, scaled(-1), rivals, options.cars_a_side, matches);
    driver = scaled((with - against) * first_step * (1 - (round - 1.0) / options.rounds));
    leads += with + against;
    if (round % rounds_a_report == 0)
      fmt::print(stderr, "round {}: a mean lead of {:.2f} of a car\n", round,
                 std::exchange(leads, 0) / (2 * rounds_a_report));
  }
  std::vector<std::string> members;
  for_each_weight([&](const char* name, auto weight) {
    members.push_back(fmt::format(R"("{}": {:.2f})", name, driver.weights.*weight));
  });
  fmt::print("\"weights\": {{{}}}\n", fmt::join(members, ", "));
}

}  // namespace wreckon::tune
