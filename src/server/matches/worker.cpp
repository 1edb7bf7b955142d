#include "matches/worker.hpp"

namespace wreckon::server {

void Worker::add(RestoredMatch restored) {
  const std::string id = restored.lease.match;
  rooms_[id] = std::make_shared<Room>(services_, loop_, scheduler_, static_cast<Observer&>(*this),
                                      std::move(restored));
  if (farewell_) rooms_[id]->drop(*farewell_);
}

void Worker::on_closed(Room& room) {
  services_.directory.erase(room.lease());
  // The room is still in the call that closed it.
  loop_.post([kept = std::move(rooms_.extract(room.id()).mapped())] {});
  --load;
}

// A finished match is kept for players who come back, until enough newer ones push it out.
void Worker::on_unused(Room& room) {
  constexpr std::size_t most_unused = 256;
  unused_.push_back(room.id());
  if (unused_.size() <= most_unused) return;
  Room* const oldest = find_room(unused_.front());
  unused_.pop_front();
  if (oldest != nullptr) oldest->close_if_unused();
}

Room* Worker::find_room(const std::string& id) const {
  const auto found = rooms_.find(id);
  return found == rooms_.end() ? nullptr : found->second.get();
}

void Worker::with_room(const std::string& id, const std::function<void(Room*)>& task) {
  Room* const room = find_room(id);
  if (room == nullptr || !room->is_open()) return task(nullptr);
  if (!room->is_busy()) return task(room);
  room->on_progress([this, id, task] { with_room(id, task); });
}

void Worker::for_each_room(const std::function<void(Room&)>& visit) {
  for (auto at = rooms_.begin(); at != rooms_.end();) visit(*(at++)->second);
}

std::uint64_t Worker::add(Member& client) {
  clients_[++arrivals_] = &client;
  if (farewell_) client.dismiss(*farewell_);
  return arrivals_;
}

void Worker::for_each_client(const std::function<void(Member&)>& visit) {
  // A client goes only in a step of its own, so the map holds still.
  for (const auto& [number, client] : clients_) visit(*client);
}

void Worker::shut_down(const protocol::message::Notice& farewell) {
  farewell_ = farewell;
  for_each_client([&](Member& client) { client.dismiss(farewell); });
  for_each_room([&](Room& room) { room.drop(farewell); });
}

}  // namespace wreckon::server
