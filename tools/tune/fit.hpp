#pragma once

#include <filesystem>

namespace wreckon::tune {

struct FitOptions {
  std::filesystem::path file;
  int generations = 100;
  float rate = 0.001F;  ///< of learning, at first
  std::uint64_t seed = 1;
  bool fresh = false;  ///< start from nothing, and not from the networks that are built in
};

/// Fits the fighters' networks in duels against the drivers and the sparring bots. Writes them to the file every few generations.
void fit(const FitOptions& options);

}  // namespace wreckon::tune
