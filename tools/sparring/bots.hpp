#pragma once

#include <span>
#include <string_view>

#include "support/arenas.hpp"

// Bots of the kind that a player might write from the docs. They decide only how to chase an enemy
// in clear view, and leave the search for one, and the shots, to a driver.
namespace wreckon::sparring {

struct Partner {
  std::string_view name;
  bool held_back = false;  ///< nothing is fitted or tuned against it, so that it is a fair test
  test::Bot bot;

  test::Duellist in(const test::Duellist& car = {}) const {
    return {"regular", car.chassis, bot, car.armed, car.weapons};
  }
};

std::span<const Partner> partners();

/// A scoring bot with tastes of its own, which takes every reply as equally likely.
test::Bot random_scorer(Dice& dice);

/// Benchmarks and tests play on the maps of the first seeds, so tuning keeps far beyond them.
inline std::uint64_t training_map_seed(Dice& dice) { return 1'000'000 + dice.next() / 2; }

/// Throws std::invalid_argument, with the names on offer.
const Partner& partner_named(std::string_view name);

}  // namespace wreckon::sparring
