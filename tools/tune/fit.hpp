#pragma once

#include <cmath>
#include <filesystem>

namespace wreckon::tune {

struct FitOptions {
  std::filesystem::path file;
  int generations = 100;
  float rate = 0.001F;  ///< of learning, at first
  std::uint64_t seed = 1;
  bool fresh = false;  ///< start from nothing, and not from the networks that are built in

  float rate_in(int generation) const {
    constexpr float last_share = 0.1F;
    return rate * std::lerp(1.0F, last_share, static_cast<float>(generation) / generations);
  }
};

// Each writes all the networks to the file every few generations.

/// Fits the value and the policy, in duels against the drivers and the sparring bots.
void fit_duel(const FitOptions& options);
/// Fits the team's network, in matches of aces.
void fit_team(const FitOptions& options);

}  // namespace wreckon::tune
