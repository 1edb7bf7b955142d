#pragma once

#include <map>

#include "wreckon/game/match.hpp"

namespace wreckon::cli::simulate {

/// A car, as it was last seen.
struct Entrant {
  CarId id = 0;
  content::Index driver = 0;
  content::Index chassis = 0;
  TeamId team = 0;
  sim::Status status = sim::Status::active;
  game::Tally tally;
};

/// Every car that has taken part. The wilderness clears some away before the end.
using Roll = std::map<CarId, Entrant>;

struct PlayedMatch {
  game::Match match;
  Roll roll;
};

/// Brings `roll` up to date with the cars that `match` has now.
inline void call_roll(const game::Match& match, Roll& roll) {
  for (const sim::Car& car : match.world().cars) {
    Entrant& entrant = roll[car.id];
    entrant = {car.id, car.driver, car.chassis, car.team, car.status, std::move(entrant.tally)};
    entrant.tally = match.tally(car.id);  // into the memory that it has already
  }
}

}  // namespace wreckon::cli::simulate
