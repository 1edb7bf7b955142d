#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/session.hpp"

namespace wreckon::server {

void Room::send(Session& session, std::string text) {
  // While writes are stuck, only refusals and the like get this far, and they must not wait.
  if (!services_.health.is_ready()) return session.send(text);
  outbox_.send(session, nullptr, std::move(text));
}

void Room::announce(const protocol::message::Notice& notice) {
  const std::string text = protocol::write_message(notice);
  for (Session* member : seating_.members()) send(*member, text);
}

void Room::publish(Change change, const Session* except) {
  if (is_closing_) return;
  protocol::Broadcast update;
  try {
    update = broadcaster_.update(match_, surroundings());
  } catch (const std::exception& error) {
    return fail(error.what(), match_.turn(), {book_.orders()});
  }
  if (history_) history_->add_message(match_, update.spectators);
  if (change == Change::lasting || (history_ && history_->is_overdue())) checkpoint(true);
  tell_members(update, except);
  review_expiry();
  if (change == Change::presence) return;
  book_.expect(match_, seating_.holders());
  schedule_turn();
}

void Room::tell_members(const protocol::Broadcast& broadcast, const Session* except) {
  for (Session* member : seating_.members()) {
    const protocol::Push& push = broadcast.to(member->seat);
    if (push && member != except) outbox_.send(*member, push.head, push.tail);
  }
}

void Room::tell_decisions(int turn, std::span<const ai::Explanation> explanations) {
  const auto text =
      std::make_shared<const std::string>(protocol::write_decisions(turn, explanations));
  for (Session* member : seating_.members()) {
    if (member->wants_decisions) outbox_.send(*member, text, {});
  }
}

void Room::send_snapshot(Session& session) {
  outbox_.send(session, nullptr,
               broadcaster_.snapshot(session.seat, {id(), remaining_ms(), book_.orders()},
                                     session.request_id()));
}

protocol::Room Room::surroundings() const {
  return {seating_.occupants(), remaining_ms(), history_ || header_.spectators};
}

std::optional<int> Room::remaining_ms() const {
  const bool awaits_players = match_.phase() == game::Phase::running && !match_.seats().empty();
  return awaits_players ? clock_.remaining_ms() : std::nullopt;
}

}  // namespace wreckon::server
