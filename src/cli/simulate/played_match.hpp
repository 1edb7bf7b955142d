#pragma once

#include <map>

#include "wreckon/game/match.hpp"

namespace wreckon::cli::simulate {

/// A car, as it was last seen.
struct Participant {
  CarId id = 0;
  content::Index driver = 0;
  content::Index chassis = 0;
  TeamId team = 0;
  sim::Status status = sim::Status::active;
  game::Tally tally;
};

/// Every car that has taken part. The wilderness clears some away before the end.
using Participants = std::map<CarId, Participant>;

struct PlayedMatch {
  game::Match match;
  Participants participants;
};

/// Brings `participants` up to date with the cars that `match` has now.
inline void update_participants(const game::Match& match, Participants& participants) {
  for (const sim::Car& car : match.world().cars) {
    Participant& participant = participants[car.id];
    participant = {car.id,   car.driver, car.chassis,
                   car.team, car.status, std::move(participant.tally)};
    participant.tally = match.tally(car.id);  // into the memory that it has already
  }
}

}  // namespace wreckon::cli::simulate
