#pragma once

#include <filesystem>

namespace wreckon::tune {

struct FitOptions {
  std::filesystem::path file;
  int generations = 100;
  float rate = 0.001F;  ///< of learning, at first
  std::uint64_t seed = 1;
  bool fresh = false;  ///< start from nothing, and not from the network that is built in
};

/// Fits the fighters' network by temporal differences, in duels against itself and the sparring
/// bots. Writes it to the file after each generation.
void fit(const FitOptions& options);

}  // namespace wreckon::tune
