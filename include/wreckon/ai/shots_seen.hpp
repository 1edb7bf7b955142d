#pragma once

#include <vector>

#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/seen_car.hpp"

// A driver cannot see an enemy's ammunition or reload time. It can count the shots fired at it.
namespace wreckon::ai {

/// What one type of gun on one car has fired at the driver.
struct ShotsSeen {
  CarId car = 0;
  content::Index weapon = 0;
  int shots = 0;
  int last_turn = 0;
  int streak = 0;  ///< shots in a row, each as soon as the gun had reloaded
};
BOOST_DESCRIBE_STRUCT(ShotsSeen, (), (car, weapon, shots, last_turn, streak))

/// Adds a `shot` event whose target is the driver. Only the latest few attackers are kept.
void remember(const content::Catalogue& catalogue, const sim::Event& shot, int turn,
              std::vector<ShotsSeen>& memory);

/// The likely state of `enemy`'s weapons in `turn`: whole, and loaded but for the shots seen.
std::vector<sim::MountedWeapon> guess_weapons(const content::Catalogue& catalogue,
                                              const sim::SeenCar& enemy, CarId self, int turn,
                                              std::span<const ShotsSeen> memory);

}  // namespace wreckon::ai
