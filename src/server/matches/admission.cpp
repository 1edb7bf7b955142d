#include "matches/admission.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/secrets.hpp"

namespace wreckon::server {

Refusal unknown_match(const std::string& id) {
  return {"unknown_match", "there is no match \"" + id + "\"; \"list\" shows them"};
}

void require_room_for_player(const MatchServices& services, const std::string& player) {
  const int most = services.settings.limits.matches_per_player;
  if (services.directory.unfinished_of_player(player) < most) return;
  throw Refusal("too_many_matches", fmt::format("a player may have {} unfinished matches", most));
}

protocol::Viewer place_for(const Entry& entry, const MatchServices& services, const Header& header,
                           game::Phase phase, const Seating& seating) {
  const std::optional<std::size_t> own = seating.seat_of(entry.player);
  const bool is_creator = entry.player == header.creator;
  const bool needs_invitation = !header.invitation.empty() && !own && !is_creator;
  if (needs_invitation && !same_secret(entry.invitation, header.invitation)) {
    throw Refusal("not_invited", "this match is private, and needs its \"invite\"");
  }
  if (!entry.wants_seat) {
    if (!header.spectators) throw Refusal("no_spectators", "this match may not be watched");
    return protocol::spectator;
  }
  if (own) return own;
  const std::vector<std::size_t> free = seating.free_seats();
  if (phase != game::Phase::waiting || free.empty()) {
    throw Refusal("match_full", "this match has no open seat");
  }
  if (!is_creator) require_room_for_player(services, entry.player);
  return free.front();
}

CarId own_car(const game::Match& match, std::size_t seat, CarId asked) {
  if (match.phase() != game::Phase::running) {
    throw Refusal("not_running", fmt::format("the match is {}", name_of(match.phase())));
  }
  const std::vector<CarId>& own = match.seats()[seat].cars;
  if (asked == 0) return own.front();
  if (std::ranges::find(own, asked) != own.end()) return asked;
  throw Refusal("not_your_car", fmt::format("you do not drive car {}", asked));
}

}  // namespace wreckon::server
