#pragma once

#include "scene.hpp"

// Races for tests and benchmarks.
namespace wreckon::test {

/// Three laps, with one reference car for each driver, in grid order.
game::Setup unarmed_race(std::vector<std::string> drivers);
/// Eight unarmed cars, with quicker drivers starting behind slower ones.
game::Setup mixed_field();

/// The same map, with drivers who make no two-second check.
nav::AtlasPtr without_the_check(const nav::AtlasPtr& atlas);

/// A loop as a designer might sketch it: a few waypoints round a centre, with any width, surface
/// and direction, with or without walls.
std::string rough_loop(std::uint64_t seed);

struct RaceReport {
  game::Match match;
  int finished = 0;
  int wall_hits = 0;
  int chosen_contacts = 0;    ///< one of the two drivers had decided to lean or to ram
  int unchosen_contacts = 0;  ///< all the rest, with walls or cars
};

RaceReport run_race(const nav::AtlasPtr& atlas, const game::Setup& setup, std::uint64_t seed);

}  // namespace wreckon::test
