#pragma once

#include <optional>
#include <string>

#include "matches/match_services.hpp"
#include "matches/seating.hpp"

// Who may enter a match and drive its cars, and how long it waits for them. Nothing here changes
// anything, and each check throws a Refusal.
namespace wreckon::server {

/// The creator of the demo matches, which do not expire while unseated. No player can have this id.
inline constexpr std::string_view demo_creator = "(demo)";

/// A request to join or to watch.
struct Entry {
  std::string match;
  std::string player;
  std::string name;
  std::string invitation;
  bool wants_seat = false;
  std::optional<content::Loadout> loadout;
};

[[noreturn]] void refuse_unknown_match(const std::string& id);
void require_room_for_player(const MatchServices& services, const std::string& player);

/// Where the entry would put its player.
protocol::Viewer place_for(const Entry& entry, const MatchServices& services, const Header& header,
                           game::Phase phase, const Seating& seating);

/// The car that a seat's orders are for. 0 asks for its first.
CarId own_car(const game::Match& match, std::size_t seat, CarId asked);

/// How long an unfinished match lasts with nobody connected to it, if there is any limit.
std::optional<net::Duration> time_to_abandon(const TimeOuts& time_outs, const Header& header,
                                             game::Phase phase, const Seating& seating);

}  // namespace wreckon::server
