#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace wreckon::tune {

struct WeightsOptions {
  std::string driver = "ace";
  std::filesystem::path catalogue;  ///< empty: the shipped one
  std::vector<std::string>
      rivals;  ///< drivers or sparring bots; empty: the bots that are not held back
  int cars_a_side = 1;
  int rounds = 200;
  std::uint64_t seed = 1;
};

/// Searches for the weights with which a driver does best in equal cars, and prints them as JSON
/// for the catalogue.
void tune_weights(const WeightsOptions& options);

}  // namespace wreckon::tune
