#include "matches/creation.hpp"
#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/secrets.hpp"
#include "sessions/session.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {

std::optional<std::size_t> Room::seat_for(const std::string& player, const Entry& entry) const {
  if (is_closing_) refuse_unknown_match(id());
  services_.health.require_ready();
  const std::optional<std::size_t> own = seating_.seat_of(player);
  const bool needs_invitation = !header_.invitation.empty() && !own && player != header_.creator;
  if (needs_invitation && !same_secret(entry.invitation, header_.invitation)) {
    throw Refusal("not_invited", "this match is private, and needs its \"invite\"");
  }
  if (!entry.wants_seat) {
    if (!header_.spectators) throw Refusal("no_spectators", "this match may not be watched");
    return protocol::spectator;
  }
  if (own) return own;
  const std::vector<std::size_t> free = seating_.free_seats();
  if (match_.phase() != game::Phase::waiting || free.empty()) {
    throw Refusal("match_full", "this match has no open seat");
  }
  if (player != header_.creator) require_room_for_player(services_, player);
  return free.front();
}

void Room::check(const std::string& player, const Entry& entry) const {
  const protocol::Viewer seat = seat_for(player, entry);
  if (entry.loadout && match_.phase() == game::Phase::waiting) {
    game::Match(match_).equip(*seat, *entry.loadout);
  }
}

void Room::admit(Session& session, const Entry& entry) {
  const store::WorkingOn working(lease_);
  const Identity& who = session.identity();
  const protocol::Viewer seat = seat_for(who.player, entry);
  const bool is_waiting = match_.phase() == game::Phase::waiting;
  if (entry.loadout && is_waiting) match_.equip(*seat, *entry.loadout);

  const bool was_seated = session.seat.has_value();
  if (session.room == this) detach(session);
  attach(session, seat);
  if (seat) {
    const SeatHolder& before = seating_.holders()[*seat];
    const bool is_same = before.is_playing() && before.name == who.name && !is_waiting;
    seating_.assign(*seat, {who.player, who.name});
    if (is_waiting && seating_.free_seats().empty()) begin();
    publish(is_same ? Change::presence : Change::lasting, &session);
  } else if (was_seated) {
    publish(Change::presence, &session);
  } else {
    review_expiry();
  }
  send_snapshot(session);
}

void Room::sync(Session& session) {
  services_.health.require_ready();
  send_snapshot(session);
}

void Room::start(const std::string& player) {
  if (player != header_.creator) throw Refusal("forbidden", "only its creator may start a match");
  if (match_.phase() != game::Phase::waiting) {
    throw Refusal("already_started", "this match is no longer waiting");
  }
  services_.health.require_ready();
  const store::WorkingOn working(lease_);
  begin();
  publish(Change::lasting);
}

void Room::begin() {
  match_.start(seating_.free_seats());
  clock_.restart();
  // The first deadline runs from when the write that follows has let clients know.
  outbox_.hold();
  outbox_.then([this] { open_turn(); });
}

void Room::leave(Session& session) {
  if (!session.seat || match_.phase() == game::Phase::finished) return disconnect(session);
  services_.health.require_ready();
  const std::size_t seat = *session.seat;
  detach(session);
  give_up_seat(seat, match_.phase() == game::Phase::waiting);
}

void Room::disconnect(Session& session) {
  const bool was_seated = session.seat.has_value();
  detach(session);
  if (services_.health.is_stopping()) return;
  was_seated ? publish(Change::presence) : review_expiry();
}

void Room::expel(const std::string& player) {
  const std::optional<std::size_t> seat = seating_.seat_of(player);
  if (!seat || match_.phase() == game::Phase::finished) return;
  if (Session* const seated = seating_.session_in(*seat)) detach(*seated);
  give_up_seat(*seat, true);
}

void Room::give_up_seat(std::size_t seat, bool for_good) {
  SeatHolder holder = seating_.holders()[seat];
  holder.left = true;
  seating_.assign(seat, for_good ? SeatHolder{} : holder);
  publish(Change::lasting);
}

void Room::attach(Session& session, protocol::Viewer viewer) {
  if (viewer) {
    if (Session* const replaced = seating_.session_in(*viewer)) detach(*replaced);
  }
  seating_.add(session, viewer);
  session.room = this;
}

void Room::detach(Session& session) {
  seating_.remove(session);
  session.room = nullptr;
  session.wants_decisions = false;
}

}  // namespace wreckon::server
