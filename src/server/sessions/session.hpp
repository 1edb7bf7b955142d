#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "net/connection.hpp"
#include "services.hpp"
#include "sessions/allowance.hpp"
#include "sessions/backlog.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::server {

inline constexpr std::string_view every_match = "*";

struct Identity {
  std::string player;
  std::string name;
  bool has_account = false;  ///< the operator issued the token
  std::string observes;      ///< a match that it may watch whatever its rules, or `every_match`
};
BOOST_DESCRIBE_STRUCT(Identity, (), (player, name, has_account, observes))

/// One client's connection. It handles one request at a time, and all that it sends goes through
/// one outbox, so replies keep their order. All its work is charged to its owner.
class Session final : public net::Connection, public Member {
 public:
  /// Replies to a request, now or later, or throws a Refusal.
  using Handler = void (*)(Session&, protocol::Request&);
  /// Goes on with the request. Any thread may call it, once.
  using Resume = std::function<void(net::Task)>;

  /// How a connection came in.
  struct Arrival {
    net::Descriptor descriptor;
    net::Peer peer;
    net::ConnectionOptions options;
    ConnectionCounts::Verdict verdict{};
  };

  /// On the worker's loop, for a connection that has been counted.
  static void accept(Services& services, Worker& worker, Handler handler, const Arrival& arrival);
  Session(Services& services, Worker& worker, Handler handler, const Arrival& arrival);

  Services& services() const { return services_; }
  Worker& worker() const { return *worker_; }
  const net::Peer& peer() const { return peer_; }
  const Owner& owner() const { return owner_; }
  const Identity& identity() const { return identity_; }
  /// False once it has closed, or been evicted.
  bool takes_part() const { return is_open() && !is_evicted_; }
  void identify(Identity identity);
  std::shared_ptr<Session> shared() {
    return std::static_pointer_cast<Session>(shared_from_this());
  }

  Allowance& allowance() { return allowance_; }

  const protocol::RequestId& request_id() const { return request_id_; }
  /// These wait for its match's writes, since they may tell of what those hold.
  void reply(const protocol::Message& message);
  void reply_with(std::string text);
  void reply_after(PendingWritePtr write, const protocol::Message& message);

  // Each of these sets the request aside until `next` runs. A Refusal thrown there is the reply.

  /// To wait for another thread.
  Resume suspend();
  /// `work` must not use the session. What it throws is the reply, too.
  void compute(net::Task work, std::function<void(net::Duration took)> next);
  void wait_for(Room& busy, net::Task next);
  /// Takes a session that is in no match to another worker.
  void travel(Worker& destination, net::Task next);

  void deliver(Letter letter) override;
  void notify(const std::string& notice) override;
  void dismiss(const protocol::Message& why) override;
  void evict(const protocol::message::Notice& why) override;
  void hang_up() override { abort(); }

  std::string last_created;  ///< what "last" names, and what `start` means outside a match
  /// The request in hand has taken it out of a match, so the client must be told if it is refused.
  bool has_just_left = false;

 private:
  void wake() override;
  void on_input() override { actor_->step_or_wake(); }
  void on_step_begins() override;
  void on_step_ends() override { release_letters(); }
  bool takes_messages() const override;
  void on_message(std::string_view text) override;
  void on_oversized_message() override;
  void on_http_request(const net::HttpRequest& request) override;
  void on_proxied(const net::Peer& client) override;
  void on_peer_finished() override;
  void on_closed() override;

  net::Time now() const { return worker().loop().now(); }
  void work();
  template <class Step>
  void attempt(const Step& step);
  void go_on(net::Task next);
  void refuse(const Refusal& refusal);
  void obey(ConnectionCounts::Verdict verdict);
  void set_owner(Owner owner);

  void release_letters();
  void wake_for_letters();
  void drop_slow_reader();

  void settle_in();
  void depart();
  void check_time();
  void leave_room();

  Services& services_;
  std::atomic<Worker*> worker_;
  Handler handler_;
  net::Peer peer_;
  Owner owner_;
  Identity identity_;
  Backlog backlog_;
  const PendingWrite* watched_write_ = nullptr;

  // These belong to its worker, so they are absent on the way to another.
  std::optional<Actor> actor_;
  std::unique_ptr<net::Timer> timer_;
  std::uint64_t number_at_worker_ = 0;

  protocol::RequestId request_id_;
  net::Task next_;  ///< of the request in hand
  Worker* destination_ = nullptr;
  bool is_waiting_ = false;

  net::Time opened_at_;
  net::Time heard_at_ = opened_at_;
  std::optional<net::Time> ping_at_;  ///< for WebSocket
  Allowance allowance_;
  bool is_http_;
  bool trusts_forwarded_for_;
  bool is_finishing_ = false;  ///< it closes once its letters have gone
  std::atomic<bool> is_evicted_ = false;
};

}  // namespace wreckon::server
