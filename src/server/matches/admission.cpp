#include "matches/admission.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/secrets.hpp"

namespace wreckon::server {

Refusal unknown_match(const std::string& id) {
  return {"unknown_match", "there is no match \"" + id + "\"; \"list\" shows them"};
}

void require_invitation(const std::string& given, const std::string& expected) {
  if (expected.empty() || same_secret(given, expected)) return;
  throw Refusal("not_invited", "this match is private, and needs its \"invite\"");
}

void require_room_for_player(const MatchServices& services, const std::string& player) {
  const int most = services.settings.limits.matches_per_player;
  if (services.directory.unfinished_of_player(player) < most) return;
  throw Refusal("too_many_matches", fmt::format("a player may have {} unfinished matches", most));
}

protocol::Viewer place_for(const Entry& entry, const MatchServices& services, const Header& header,
                           const game::Match& match, const Seating& seating) {
  if (!entry.wants_seat && entry.may_watch_anyway) return protocol::spectator;
  const std::optional<std::size_t> own = seating.seat_of(entry.player);
  const bool is_creator = entry.player == header.creator;
  if (!own && !is_creator) require_invitation(entry.invitation, header.invitation);
  if (!entry.wants_seat) {
    if (!header.spectators) throw Refusal("no_spectators", "this match may not be watched");
    return protocol::spectator;
  }
  const bool is_waiting = match.phase() == game::Phase::waiting;
  const auto suits = [&](std::size_t seat) {
    return !entry.team || team_of_seat(match, seat) == *entry.team;
  };
  if (own && (!is_waiting || suits(*own))) return own;
  if (own && seating.holders()[*own].reserved) {
    throw Refusal("forbidden", "your seat is reserved, and its team is settled");
  }
  const std::vector<std::size_t> free = seating.free_seats();
  if (!own && (!is_waiting || free.empty()))
    throw Refusal("match_full", "this match has no open seat");
  const auto seat = std::ranges::find_if(free, suits);
  if (seat == free.end()) {
    throw Refusal("team_full", fmt::format("there is no open seat on team \"{}\"", *entry.team));
  }
  if (!is_creator && !own) require_room_for_player(services, entry.player);
  return *seat;
}

void require_running(const game::Match& match) {
  if (match.phase() == game::Phase::running) return;
  throw Refusal("not_running", fmt::format("the match is {}", name_of(match.phase())));
}

CarId own_car(const game::Match& match, std::size_t seat, CarId asked) {
  require_running(match);
  const std::vector<CarId>& own = match.seats()[seat].cars;
  if (asked == 0) return own.front();
  if (std::ranges::find(own, asked) != own.end()) return asked;
  throw Refusal("not_your_car", fmt::format("you do not drive car {}", asked));
}

}  // namespace wreckon::server
