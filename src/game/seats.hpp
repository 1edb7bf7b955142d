#pragma once

#include <span>
#include <vector>

#include "wreckon/game/match.hpp"

// Which cars are the players'.
namespace wreckon::game {

/// In order of their first cars. Entries that name one player make one seat. Further seats, up to
/// `setup.players` in all, take the first cars that are left.
std::vector<Seat> seats_for(const Setup& setup);

/// How many of the first cars it takes to hold every seat and entry.
int cars_in_seats_and_entries(const Setup& setup);

/// Gives a team to each car whose entry has none: its squad's, or else the smallest. The teams are
/// those that entries name, and then numbered ones until there are `count`.
void fill_teams(Setup& setup, int count);

/// Null if the car is in no seat.
const Seat* seat_with(std::span<const Seat> seats, CarId car);

}  // namespace wreckon::game
