#pragma once

#include "oncoming.hpp"

// Who must keep clear of whom.
namespace wreckon::ai::steering {

/// How a car stands to the driver.
struct RightOfWay {
  bool tailing = false;   ///< it is right behind, so that a crash would be its own doing
  bool same_way = false;  ///< it is moving, and in about our direction
  bool oncoming = false;
  /// For a car that is about to cross our path or meet us: +1 if both drivers will want to have the
  /// other pass on their left, and -1 for their right. Each works out the same sign, so they never
  /// mirror each other.
  double passing_side = 0;
  double most_speed = infinity;  ///< at which we may end this turn, because of it
};

/// One for each of the obstacles. It stops `look` from minding a car that has to miss us. Cars
/// that are `racing` know where the others will brake, and so follow more closely.
std::vector<RightOfWay> settle_rights_of_way(LookAhead& look, const ReferenceLine& line,
                                             std::span<const Meeting> meetings, bool racing);

/// In loose traffic any car may swerve or brake, so a driver passes none much faster than it goes.
double speed_to_pass(const Situation& seen, const sim::SeenCar& car, double gap_m,
                     double passing_speed);

}  // namespace wreckon::ai::steering
