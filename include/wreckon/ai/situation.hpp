#pragma once

#include <string_view>

#include "wreckon/ai/explanation.hpp"
#include "wreckon/ai/shots_seen.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/nav/atlas.hpp"
#include "wreckon/sim/sight.hpp"
#include "wreckon/sim/vehicle.hpp"

namespace wreckon::ai {

/// All that a driver has to go on in one turn: no more than a player in its seat would.
struct Situation {
  const nav::Atlas& atlas;
  sim::Setting setting;
  const sim::View& view;
  const sim::SeenCar& self;  ///< as others see it
  const sim::Car& own;       ///< with what only its driver knows
  const content::Driver& driver;
  sim::Vehicle vehicle;
  sim::Ground ground;
  int turn = 0;
  std::uint64_t seed = 0;  ///< for the driver's own choices; it foretells no shot
  std::span<const ShotsSeen> shots_seen;
  Explanation* explanation = nullptr;  ///< set only when somebody is asking

  Dice dice(std::string_view purpose) const { return {seed, turn, self.id, purpose}; }
  /// The same in every turn, for a driver's habits.
  Dice habit(std::string_view purpose) const { return {seed, 0, self.id, purpose}; }
  bool is_enemy(const sim::SeenCar& car) const { return car.active() && car.team != self.team; }

  sim::Flight fly(sim::Move move) const { return sim::fly(ground, vehicle, self.motion, move); }

  /// Records a decision. `why` gives its text, and is called only when somebody is asking.
  template <class Why>
  void explain(std::string_view decision, Why&& why) const {
    if (explanation == nullptr) return;
    explanation->decision = decision;
    explanation->why = why();
  }
};

/// `own` must be in `view`.
Situation situation_of(const nav::Atlas& atlas, const sim::Rules& rules, const sim::View& view,
                       const sim::Car& own, std::uint64_t seed, int turn,
                       Explanation* explanation = nullptr);

}  // namespace wreckon::ai
