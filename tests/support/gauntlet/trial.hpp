#pragma once

#include <functional>

#include "maps.hpp"
#include "wreckon/game/match.hpp"

// Every kind of driver against every kind of trouble, in every kind of country.
namespace wreckon::test::gauntlet {

BOOST_DEFINE_ENUM_CLASS(Subject, racer, fighter, road_driver, trail_rider, via)
BOOST_DEFINE_ENUM_CLASS(Trouble, parked_car, wrecks, objects, oncoming, thrown_off, road_moved)

/// So many seeds in a row make each kind of trial once.
inline constexpr std::size_t kinds = count_of<Subject> * count_of<Trouble> * count_of<Country>;

struct Trial {
  std::uint64_t seed = 0;
  Subject subject = Subject(seed % count_of<Subject>);
  Trouble trouble = Trouble(seed / count_of<Subject> % count_of<Trouble>);
  Country country = Country(seed / count_of<Subject> / count_of<Trouble> % count_of<Country>);

  bool looking = true;  ///< off, the drivers make no two-second check

  std::string name() const;
};

struct Findings {
  int turns = 0;
  int racers = 0;
  int finishers = 0;
  int hard_crashes = 0;  ///< above 10 m/s, whoever was to blame
  int objects_hit = 0;
  std::vector<std::string> avoidable_crashes;
  std::vector<std::string> deadlocks;
  std::vector<std::string> non_finishers;
};

/// Sees the match before each turn, and what was decided and happened in it.
using Observer =
    std::function<void(const game::Match&, std::span<const ai::Explanation>, const sim::Outcome&)>;

Findings run(const Trial& trial, const Observer& observe = {});

}  // namespace wreckon::test::gauntlet
