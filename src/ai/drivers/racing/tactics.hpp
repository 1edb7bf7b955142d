#pragma once

#include "traffic.hpp"

namespace wreckon::ai::racing {

/// Where on the road a driver wants to be, and because of whom.
struct Tactic {
  std::string_view name;
  double lane = 0;
  double freedom = 0;
  const Rival* rival = nullptr;
  bool yields = false;   ///< it drops in behind the rival
  bool contact = false;  ///< it means to hit the rival
};

/// `alone` is for a car that has the circuit to itself.
Tactic choose_tactic(const Situation& seen, const Runner& self, const Traffic& traffic, bool alone);

}  // namespace wreckon::ai::racing
