#pragma once

#include <optional>
#include <string>

#include "wreckon/core/ids.hpp"
#include "wreckon/game/setup.hpp"
#include "wreckon/nav/atlas.hpp"

namespace wreckon::cli::simulate {

struct Job {
  nav::AtlasPtr atlas;
  game::Setup setup;
  std::uint64_t seed = 1;  ///< of the first match; each further one takes the next
  int matches = 1;
  int threads = 1;
  bool json = false;
  // These follow the first match.
  std::string record_file;
  bool records_decisions = false;
  std::string svg_file;
  std::optional<CarId> explained_car;
};

/// Plays the matches, and prints their results in order.
void run(const Job& job);

}  // namespace wreckon::cli::simulate
