#pragma once

#include <optional>
#include <string>

#include "matches/match_services.hpp"
#include "matches/seating.hpp"

// Who may enter a match and drive its cars. Each check changes nothing, and throws a Refusal.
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

Refusal unknown_match(const std::string& id);
void require_room_for_player(const MatchServices& services, const std::string& player);

/// Where the entry would put its player.
protocol::Viewer place_for(const Entry& entry, const MatchServices& services, const Header& header,
                           game::Phase phase, const Seating& seating);

/// The car that a seat's orders are for. 0 asks for its first.
CarId own_car(const game::Match& match, std::size_t seat, CarId asked);

}  // namespace wreckon::server
