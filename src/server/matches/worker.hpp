#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "matches/room.hpp"

namespace wreckon::server {

/// One loop, with the matches that it plays and the clients that it serves. Other threads reach it
/// only by posting to its loop.
class Worker final : private Room::Observer {
 public:
  Worker(MatchServices& services, net::Loop& loop) : services_(services), loop_(loop) {}

  net::Loop& loop() { return loop_; }
  Scheduler& scheduler() { return scheduler_; }

  /// Matches that it has, or that are on their way to it. Any thread may use this.
  std::atomic<int> load = 0;

  void add(RestoredMatch restored);
  /// Null if it is not here. It may have closed.
  Room* find_room(const std::string& id) const;
  /// Calls `task` as soon as the room is not busy, or with null if it is not here and open.
  void with_room(const std::string& id, const std::function<void(Room*)>& task);
  /// `visit` may close rooms.
  void for_each_room(const std::function<void(Room&)>& visit);

  /// Returns the number to remove it by.
  std::uint64_t add(Member& client);
  void remove_client(std::uint64_t number) { clients_.erase(number); }
  void for_each_client(const std::function<void(Member&)>& visit);

  /// Drops every match, and closes every connection, now and to come, with this notice.
  void shut_down(const protocol::message::Notice& farewell);

 private:
  void on_unused(Room& room) override;
  void on_closed(Room& room) override;

  MatchServices& services_;
  net::Loop& loop_;
  Scheduler scheduler_{loop_};
  std::map<std::string, std::shared_ptr<Room>> rooms_;
  std::deque<std::string> unused_;
  std::map<std::uint64_t, Member*> clients_;
  std::uint64_t arrivals_ = 0;
  std::optional<protocol::message::Notice> farewell_;
};

}  // namespace wreckon::server
