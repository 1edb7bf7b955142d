#pragma once

#include <memory>
#include <string>

#include "matches/pending_write.hpp"
#include "wreckon/protocol/broadcaster.hpp"
#include "wreckon/protocol/messages.hpp"

namespace wreckon::server {

class Room;

/// One message for one client.
struct Letter {
  std::shared_ptr<const std::string> head;  ///< shared with others; may be null
  std::string tail;
  PendingWritePtr after;  ///< null if it tells of nothing that is stored

  std::size_t size() const { return (head ? head->size() : 0) + tail.size(); }
};

inline protocol::message::Notice kicked_notice() {
  return {"kicked", "the operator has removed you"};
}

/// A client, as matches and workers see it.
class Member {
 public:
  /// Letters go out in the order that they were given.
  virtual void deliver(Letter letter) = 0;
  /// Tells a player of the server's state at once, ahead of any letters that wait.
  virtual void notify(const std::string& notice) = 0;
  /// Leaves its match, says why, and closes.
  virtual void dismiss(const protocol::Message& why) = 0;
  /// The same from any thread. It handles no further request.
  virtual void evict(const protocol::message::Notice& why) = 0;
  /// Closes with nothing more sent.
  virtual void hang_up() = 0;

  // Where it is. The room keeps these.
  Room* room = nullptr;
  protocol::Viewer seat;
  bool has_snapshot = false;  ///< and so is sent each change
  bool wants_decisions = false;

  // The pushes that it has asked for, in any match.
  bool wants_chat = false;
  bool wants_awaited = false;

 protected:
  ~Member() = default;
};

}  // namespace wreckon::server
