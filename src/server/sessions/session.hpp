#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "fairness/rate_limit.hpp"
#include "net/connection.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/protocol/broadcaster.hpp"
#include "wreckon/protocol/messages.hpp"

namespace wreckon::server {

class Room;
class Worker;
struct Services;

struct Identity {
  std::string player;
  std::string name;
  bool has_account = false;  ///< the operator issued the token
};
BOOST_DESCRIBE_STRUCT(Identity, (), (player, name, has_account))

/// One client's connection. It handles one request at a time, so replies keep their order.
class Session final : public net::Connection {
 public:
  /// Goes on with the request. Any thread may call it, once.
  using Resume = std::function<void(net::Task)>;

  /// On the worker's thread, for a connection that the roster has counted.
  static void accept(Worker& worker, net::Descriptor descriptor, const net::Peer& peer,
                     const net::ConnectionOptions& options, bool is_within_limits);
  Session(Worker& worker, net::Descriptor descriptor, net::Peer peer,
          const net::ConnectionOptions& options);

  Worker& worker() const { return *worker_; }
  Services& services() const;
  const Identity& identity() const { return identity_; }
  /// Closes the player's earlier connection, if there is one.
  void sign_in(Identity identity);
  RateLimit& allowance() { return allowance_; }

  const protocol::RequestId& request_id() const { return request_id_; }
  void reply(const protocol::Message& message);
  void reply_with(std::string text);

  /// Sets the request aside, to wait for another thread. A Refusal thrown later is the reply.
  Resume suspend();
  /// Runs `work` on `loop`, and then here the task that it returns.
  void delegate(net::Loop& loop, std::function<net::Task()> work);
  /// Takes a session that is in no match to another worker, and goes on there.
  void travel(Worker& destination, const net::Task& then);

  /// Says why, and closes.
  void dismiss(const protocol::Message& why);
  /// The same from any thread. The session handles no further request.
  void evict(const protocol::message::Notice& why);

  // Where it is. The room keeps these.
  Room* room = nullptr;
  protocol::Viewer seat;
  bool wants_decisions = false;

  std::string last_created;  ///< what "last" names, and what `start` means outside a match

 private:
  void on_message(std::string_view text) override;
  void on_oversized_message() override;
  void on_http_request(const net::HttpRequest& request) override;
  void on_peer_finished() override;
  void on_overflow() override;
  void on_closed() override;

  template <class Step>
  void attempt(const Step& step);
  void refuse(const Refusal& refusal);
  void refuse_for_rate(std::string_view text);
  void settle_in();
  void check_silence();
  void leave_room();

  std::atomic<Worker*> worker_;
  net::Peer peer_;
  Identity identity_;
  protocol::RequestId request_id_;
  net::Clock::time_point opened_at_ = net::Clock::now();
  net::Clock::time_point heard_at_ = opened_at_;
  RateLimit allowance_;
  RateLimit patience_;                       ///< for refusals
  std::optional<net::Timer> silence_timer_;  ///< absent on the way to another worker
  std::optional<net::Timer> rest_timer_;
  std::atomic<bool> evicted_ = false;
};

}  // namespace wreckon::server
