#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "net/connection.hpp"

namespace wreckon::server {

/// Holds a match's messages, in order, until the writes that came before them are durable.
class Outbox {
 public:
  using Shared = std::shared_ptr<const std::string>;

  /// What is sent from now on waits for the next write, which has not begun yet.
  void hold() { awaited_ = begun_ + 1; }
  /// What is sent from now on waits for this write.
  void begin_write() { awaited_ = ++begun_; }
  /// Writes end in the order that they began.
  void end_write();
  bool is_holding() const { return ended_ < awaited_; }

  /// `head` may be null.
  void send(net::Connection& to, const Shared& head, std::string tail);
  /// Runs `task` once all that was sent before it has gone out. `waiting` is a connection that
  /// depends on it.
  void then(net::Task task, net::Connection* waiting = nullptr);
  /// The writes will never end, so whoever waits for a message is cut off.
  void give_up();

 private:
  struct Letter {
    std::uint64_t awaited = 0;
    std::shared_ptr<net::Connection> to;
    Shared head;
    std::string tail;
    net::Task task;
  };

  std::vector<Letter> letters_;
  std::uint64_t begun_ = 0;
  std::uint64_t ended_ = 0;
  std::uint64_t awaited_ = 0;
};

}  // namespace wreckon::server
