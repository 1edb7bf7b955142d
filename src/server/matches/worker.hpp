#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "fairness/turn_queue.hpp"
#include "net/loop_thread.hpp"
#include "process/services.hpp"
#include "wreckon/protocol/messages.hpp"

namespace wreckon::server {

class Room;
class Session;
struct RestoredMatch;

/// One thread, with the matches that it plays and the connections that are in them. Other threads
/// reach it only by posting to its loop.
class Worker {
 public:
  explicit Worker(Services& services) : services_(services) {}
  ~Worker() { loop_.finish(); }

  Services& services() const { return services_; }
  LoopThread& loop() { return loop_; }
  TurnQueue& turn_queue() { return turn_queue_; }

  /// Matches that it has, or that are on their way to it. Any thread may use this.
  std::atomic<int> load = 0;

  void add(RestoredMatch restored, bool is_new);
  /// The room lasts until the end of the pass.
  void remove(const Room& room);
  /// Null if it is not here.
  Room* find_room(const std::string& id) const;
  /// Throws a Refusal if it is not here.
  Room& room(const std::string& id) const;
  /// `visit` may remove rooms.
  void for_each_room(const std::function<void(Room&)>& visit);
  /// Keeps a finished, empty match for players who come back, until enough newer ones push it out.
  void shelve(Room& room);

  void add(Session& session);
  void remove(Session& session) { sessions_.erase(&session); }
  void for_each_session(const std::function<void(Session&)>& visit);

  /// Tells every player who is connected here.
  void announce(const protocol::message::Notice& notice);
  /// Drops every match, and closes every connection, now and to come, with this notice.
  void shut_down(const protocol::message::Notice& farewell);

 private:
  Services& services_;
  std::unordered_map<std::string, std::shared_ptr<Room>> rooms_;
  std::deque<std::string> entries_;
  std::unordered_set<Session*> sessions_;
  std::optional<protocol::message::Notice> farewell_;
  LoopThread loop_{"turns"};
  TurnQueue turn_queue_{loop_};
};

[[noreturn]] void refuse_unknown_match(const std::string& id);

}  // namespace wreckon::server
