#include "wreckon/ai/trails_driver.hpp"

#include "riders.hpp"

namespace wreckon::ai {

sim::Move drive_in_trails(const Situation& seen, std::vector<sim::Move>& plan) {
  return seen.driver.tactics == content::Tactics::simple ? trails::scored_ride(seen)
                                                         : trails::territorial_ride(seen, plan);
}

}  // namespace wreckon::ai
