// A duel with no server. The bot searches by playing each move on a copy of the match.
//
//   offline [RECORDING.jsonl]

#include <fstream>
#include <iostream>
#include <map>

#include "wreckon/content/load.hpp"
#include "wreckon/game/match.hpp"
#include "wreckon/protocol/recorder.hpp"
#include "wreckon/sim/damage.hpp"

namespace {

using namespace wreckon;

constexpr CarId bot = 1;
constexpr CarId enemy = 2;

/// The move, with one shot for each gun that it brings to bear.
game::PlayerOrders with_shots(const game::Match& match, sim::Move move) {
  game::PlayerOrders orders{.car = bot, .move = move};
  std::map<std::size_t, sim::Shot> by_weapon;
  for (const sim::ShotChance& possible : match.preview(orders).shots) {
    if (possible.shot.target) by_weapon[possible.shot.weapon] = possible.shot;
  }
  for (const auto& [weapon, shot] : by_weapon) orders.fire.push_back(shot);
  return orders;
}

/// How the duel stands two turns after these orders. The AI drives both cars in the second.
double outlook(game::Match copy, const game::PlayerOrders& orders) {
  copy.advance({.orders = {orders}});
  if (!copy.result()) copy.advance({});
  const auto condition = [&](CarId car) {
    return sim::condition(copy.atlas()->catalogue(), *copy.world().find(car));
  };
  const double gap_m =
      distance(copy.world().find(bot)->position(), copy.world().find(enemy)->position());
  return condition(bot) - condition(enemy) - gap_m / 10'000;
}

game::PlayerOrders best_orders(const game::Match& match) {
  std::map<double, game::PlayerOrders> by_outlook;
  for (const double steer : {-1.0, -0.4, 0.0, 0.4, 1.0}) {
    for (const double throttle : {-1.0, 0.3, 1.0}) {
      const game::PlayerOrders orders = with_shots(match, {steer, throttle});
      by_outlook[outlook(match, orders)] = orders;
    }
  }
  return by_outlook.rbegin()->second;
}

}  // namespace

int main(int count, char** arguments) try {
  const auto atlas =
      std::make_shared<nav::Atlas>(content::load_map(WRECKON_DATA "/paths/arena.json"),
                                   content::load_catalogue(WRECKON_DATA "/catalogue.json"));
  game::Match match = game::Match::create(atlas, {.cars = 2, .players = 1, .turns = 60}, 1);
  match.start();

  std::ofstream file(count > 1 ? arguments[1] : "/dev/null");
  protocol::Recorder recorder(file, match);
  while (!match.result()) {
    const sim::Outcome outcome = match.advance({.orders = {best_orders(match)}});
    recorder.turn(match, outcome);
  }
  const bool has_won = match.result()->winners == std::vector{bot};
  std::cout << "the bot " << (has_won ? "won" : "did not win") << " in " << match.turn() - 1
            << " turns\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
