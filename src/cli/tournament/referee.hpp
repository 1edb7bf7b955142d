#pragma once

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <span>

#include "entrants.hpp"
#include "record.hpp"

namespace wreckon::cli::tournament {

struct Conditions {
  nav::AtlasPtr atlas;
  game::Setup setup;
  int threads = 1;
  std::chrono::milliseconds deadline{};  ///< for an outside program's join, and for each turn
  std::filesystem::path folder;          ///< in which outside programs run
};

/// Some matches between two entrants. Each seed is played twice, with the seats swapped.
struct Pairing {
  const Entrant* entrant = nullptr;
  const Entrant* opponent = nullptr;
  int matches = 0;
  std::uint64_t first_seed = 0;
};

/// Plays matches of two sides, each of whose cars are one entrant's.
class Referee {
 public:
  /// Throws if the map and the setup do not give two sides.
  explicit Referee(Conditions conditions);

  const content::Catalogue& catalogue() const { return conditions_.atlas->catalogue(); }
  const game::Setup& setup() const { return conditions_.setup; }

  /// For each pairing, how its `entrant` did. The number of threads changes no result.
  std::vector<Record> play(std::span<const Pairing> pairings);

 private:
  using Sides = std::array<const Entrant*, 2>;
  /// The side that failed, and how.
  struct Forfeit {
    std::size_t side = 0;
    std::string reason;
  };

  game::Match create(const Sides& sides, std::uint64_t seed) const;
  /// For the first side.
  Record play_match(const Sides& sides, std::uint64_t seed);
  std::optional<Forfeit> host_programs(const Sides& sides, game::Match& match);
  Record record_of(const game::Result& result) const;

  Conditions conditions_;
  std::vector<std::size_t> side_of_car_;
  int matches_played_ = 0;
  std::mutex mutex_;
  std::map<const Entrant*, int> hangs_in_a_row_;  ///< guarded by the mutex
};

}  // namespace wreckon::cli::tournament
