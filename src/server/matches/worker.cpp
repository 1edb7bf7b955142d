#include "matches/worker.hpp"

#include "content/reloads.hpp"
#include "matches/room.hpp"
#include "sessions/session.hpp"
#include "wreckon/server/library.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {

void refuse_unknown_match(const std::string& id) {
  throw Refusal("unknown_match", "there is no match \"" + id + "\"; \"list\" shows them");
}

void Worker::add(RestoredMatch restored, bool is_new) {
  const store::Lease lease = restored.lease;
  const store::WorkingOn working(lease);
  Room& room = *(rooms_[lease.match] = std::make_shared<Room>(*this, std::move(restored)));
  room.open();
  // The map may have been saved while the match was on its way here.
  if (!is_new || services_.is_fleet()) return;
  if (const auto latest = services_.library->find(room.match().atlas()->map().name)) {
    offer_map(*this, room, latest);
  }
}

void Worker::remove(const Room& room) {
  services_.directory.erase(room.id());
  loop_.at_end_of_pass([kept = std::move(rooms_.extract(room.id()).mapped())] {});
  --load;
}

Room* Worker::find_room(const std::string& id) const {
  const auto found = rooms_.find(id);
  return found == rooms_.end() ? nullptr : found->second.get();
}

Room& Worker::room(const std::string& id) const {
  Room* const found = find_room(id);
  if (found == nullptr) refuse_unknown_match(id);
  return *found;
}

void Worker::for_each_room(const std::function<void(Room&)>& visit) {
  std::vector<Room*> all;
  all.reserve(rooms_.size());
  for (const auto& [id, room] : rooms_) all.push_back(room.get());
  for (Room* room : all) {
    if (find_room(room->id()) == room) visit(*room);
  }
}

void Worker::shelve(Room& room) {
  constexpr std::size_t most_shelved = 256;
  entries_.push_back(room.id());
  if (entries_.size() <= most_shelved) return;
  Room* const oldest = find_room(entries_.front());
  entries_.pop_front();
  if (oldest != nullptr) oldest->close_if_unused();
}

void Worker::add(Session& session) {
  sessions_.insert(&session);
  if (farewell_) session.dismiss(*farewell_);
}

void Worker::for_each_session(const std::function<void(Session&)>& visit) {
  // A session comes and goes only between tasks, so the set holds still.
  for (Session* session : sessions_) visit(*session);
}

void Worker::announce(const protocol::message::Notice& notice) {
  const std::string text = protocol::write_message(notice);
  for_each_session([&](Session& session) {
    if (!session.identity().player.empty()) session.send(text);
  });
}

void Worker::shut_down(const protocol::message::Notice& farewell) {
  farewell_ = farewell;
  for_each_room([&](Room& room) { room.drop(farewell); });
  for_each_session([&](Session& session) { session.dismiss(farewell); });
}

}  // namespace wreckon::server
