#include "sessions/creating.hpp"

#include <algorithm>

#include "matches/creation.hpp"
#include "matches/secrets.hpp"
#include "sessions/lobby.hpp"

namespace wreckon::server {
namespace {

using protocol::request::Create;

/// Is given the match's invitation, or nothing if the match was there already.
using OnMade = std::function<void(const std::optional<std::string>& invitation)>;

void reply_created(Session& session, const std::string& id, const std::string& invitation) {
  session.last_created = id;
  session.reply(protocol::message::Created{
      id, invitation.empty() ? std::nullopt : std::optional(invitation)});
}

void repeat_created(Session& session, const std::string& id) {
  find_matches_of(session, session.identity().player, [&session, id](const std::vector<Row>& rows) {
    const auto row = std::ranges::find(rows, id, &Row::id);
    reply_created(session, id, row == rows.end() ? "" : row->invitation);
  });
}

void build_and_store(Session& session, const std::shared_ptr<Draft>& draft, const OnMade& then) {
  const auto answer = [draft, then](store::Creation how) {
    if (how == store::Creation::dropped) {
      throw Refusal("unavailable", "the match may not have been stored; try again");
    }
    then(how == store::Creation::created ? std::optional(draft->invitation()) : std::nullopt);
  };
  session.compute([draft] { draft->build(); },
                  [&session, draft, answer](net::Duration /*took*/) {
                    draft->store([answer, resume = session.suspend()](store::Creation how) {
                      resume([answer, how] { answer(how); });
                    });
                  });
}

void make_match(Session& session, const std::string& id, Create wish, Arrangement arrangement,
                const OnMade& then) {
  Services& services = session.services();
  if (services.worker_of(id) != nullptr) return then(std::nullopt);
  services.health.require_ready();
  const std::string& creator = session.identity().player;
  require_room_for_player(services, creator);
  const auto draft = std::make_shared<Draft>(services, id, creator, session.owner(),
                                             std::move(wish), std::move(arrangement));
  const auto most = static_cast<std::size_t>(services.settings.limits.matches);
  with_rest_of_fleet(session, {}, {.limit = most, .player = session.owner()},
                     [&session, draft, then](const std::vector<Row>& rows) {
                       const bool is_retry = std::ranges::count(rows, draft->id(), &Row::id) > 0;
                       if (is_retry) return then(std::nullopt);
                       draft->require_room_in_fleet(rows);
                       build_and_store(session, draft, then);
                     });
}

void require_right_to_create(const Session& session) {
  if (!session.services().settings.access.only_accounts_create || session.identity().has_account)
    return;
  throw Refusal("forbidden", "on this server, only players with an account create matches");
}

void require_right_to_rematch(const Session& session, Room& room) {
  const Header& header = room.header();
  const Seating& seating = room.seats().seating();
  const std::string& player = session.identity().player;
  if (header.creator == backend_creator) {
    throw Refusal("forbidden", "this match was arranged by the operator, and has no rematch");
  }
  if (!header.is_quick_play()) require_right_to_create(session);
  if (seating.holders().empty() && player == header.creator) return;
  if (!seating.seat_of(player)) throw Refusal("not_seated", "a rematch is for those who played");
  if (room.seats().phase() != game::Phase::finished)
    throw Refusal("not_finished", "this match is not over yet");
}

Create wish_for_another(const Room& room) {
  const Header& header = room.header();
  return {.map = room.atlas()->map().name,
          .setup = room.match().setup(),
          .seed = header.seed_is_public ? std::optional(room.match().seed()) : std::nullopt,
          .deadline_ms = header.deadline_ms,
          .pace_ms = header.pace_ms,
          .spectators = header.spectators,
          .paused = room.is_stopped()};
}

/// Those who saw the match out get the same seat, name and car.
std::vector<SeatHolder> same_table(const std::vector<SeatHolder>& holders) {
  std::vector<SeatHolder> held(holders.size());
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    const SeatHolder& was = holders[seat];
    if (was.player.empty() || was.left) continue;
    held[seat] = {.player = was.player,
                  .name = was.name,
                  .left = true,
                  .has_chosen_name = was.has_chosen_name,
                  .loadout = was.loadout};
  }
  return held;
}

}  // namespace

void create(Session& session, Create wish) {
  require_right_to_create(session);
  // With either, a player could pass off a result as that of a match that the backend arranged.
  if (!wish.meta.empty() || reserves_seats(wish.setup)) {
    throw Refusal("forbidden", R"("meta" and an entry's "player" are for the admin address)");
  }
  const std::string id = wish.once ? id_from(session.identity().player, *wish.once)
                                   : new_id(session.services().system);
  make_match(session, id, std::move(wish), {}, [&session, id](const auto& invitation) {
    invitation ? reply_created(session, id, *invitation) : repeat_created(session, id);
  });
}

void rematch(Session& session, Room& room) {
  require_right_to_rematch(session, room);
  const std::string id = id_from("(rematch)", room.id());
  const std::string invitation = room.header().invitation;
  make_match(session, id, wish_for_another(room),
             {.holders = same_table(room.seats().seating().holders()), .invitation = invitation},
             [&session, id, invitation](const auto& /*invitation*/) {
               if (session.room != nullptr) session.room->announce_rematch(id);
               reply_created(session, id, invitation);
             });
}

}  // namespace wreckon::server
