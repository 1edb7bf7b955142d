#include "play.hpp"

#include <cmath>
#include <numeric>

#include "wreckon/ai/harm.hpp"
#include "wreckon/content/fitting.hpp"

namespace wreckon::tune {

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

std::vector<double> shares_by_worth(const ai::fight::FightPlan& plan, double temperature) {
  const double best = std::ranges::max(plan.played_out, {}, &ai::fight::PlayedOut::worth).worth;
  std::vector<double> shares(plan.played_out.size());
  std::ranges::transform(plan.played_out, shares.begin(), [&](const ai::fight::PlayedOut& move) {
    return std::exp((move.worth - best) / temperature);
  });
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

double luck_of(const game::Match& match, const sim::Outcome& outcome, TeamId team) {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  double luck = 0;
  for (const sim::Event& event : outcome.events) {
    const bool hit = event.type == sim::EventType::hit && !event.object && !event.reason;
    if (!hit && event.type != sim::EventType::shot) continue;
    const sim::Car& target = *match.world().find(*event.other);
    const double kills = ai::harm_of_a_hit(catalogue.weapons[*event.weapon]) *
                         ai::fight::Hull(catalogue, target).kills_per_point();
    luck += (target.team == team ? -1 : 1) * (hit ? 1 : -*event.chance) * kills;
  }
  return ai::fight::worth_of_a_kill * luck;
}

}  // namespace wreckon::tune
