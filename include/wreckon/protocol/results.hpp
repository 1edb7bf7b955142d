#pragma once

#include <span>
#include <string>
#include <vector>

#include "wreckon/protocol/broadcaster.hpp"

// What a backend is told of a match, as JSON. No fog hides anything from it.
namespace wreckon::protocol {

struct SeatedPlayer {
  std::string player;      ///< empty if the seat has had none
  bool is_absent = false;  ///< the AI drives for them
  bool has_resigned = false;
};

/// What the server knows of a match, and the match does not.
struct MatchFacts {
  std::string_view match;
  std::string_view meta;              ///< a JSON object, or empty
  std::string_view creator;           ///< empty unless a player created it
  std::vector<SeatedPlayer> players;  ///< by seat
  std::int64_t now_us = 0;            ///< Unix time
};

/// The match must be finished.
std::string write_result(const MatchFacts& facts, const game::Match& match);
/// For a match that a fault has ended. Its state is not trusted, so its cars have only players.
std::string write_failed_result(const MatchFacts& facts, std::span<const game::Seat> seats);
std::string write_awaiting(const MatchFacts& facts, int turn, std::span<const std::string> players,
                           int deadline_ms);
/// Its `state` as a spectator sees it, and its `cars` as in a result.
std::string write_standing(const MatchFacts& facts, const game::Match& match,
                           std::span<const Occupant> occupants);

}  // namespace wreckon::protocol
