#pragma once

#include <optional>
#include <string>

#include "matches/match_services.hpp"
#include "matches/seating.hpp"

// Who may enter a match and drive its cars. Each check changes nothing, and throws a Refusal.
namespace wreckon::server {

/// A request to join or to watch.
struct Entry {
  std::string match;
  std::string player;
  std::string name;
  std::string invitation;
  bool wants_seat = false;
  bool may_watch_anyway = false;  ///< the backend has said so
  // What the player picks, which counts only before the start.
  std::optional<content::Loadout> loadout;
  std::optional<std::string> chosen_name;
  std::optional<std::string> team;
  /// For quick play: looks for another match, if this one turns out to have no seat.
  net::Task try_another;
};

Refusal unknown_match(const std::string& id);
/// `expected` is empty for a match that is not private.
void require_invitation(const std::string& given, const std::string& expected);
void require_room_for_player(const MatchServices& services, const std::string& player);

/// Where the entry would put its player.
protocol::Viewer place_for(const Entry& entry, const MatchServices& services, const Header& header,
                           const game::Match& match, const Seating& seating);

void require_running(const game::Match& match);
/// The car that a seat's orders are for. 0 asks for its first.
CarId own_car(const game::Match& match, std::size_t seat, CarId asked);

}  // namespace wreckon::server
