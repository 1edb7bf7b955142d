#include "sessions/session.hpp"

#include <mutex>
#include <utility>

#include "status/log.hpp"

namespace wreckon::server {

using protocol::message::Error;
using protocol::message::Notice;
using std::chrono::milliseconds;

namespace {

constexpr int retry_after_ms = 1000;

// Proxies commonly cut a connection that has been silent for 30 or 60 seconds.
milliseconds ping_interval(const TimeOuts& time_outs) {
  constexpr int longest_ms = 20'000;
  return milliseconds(std::min(time_outs.dead_ms / 3, longest_ms));
}

bool is_worth_retrying(std::string_view code) {
  return code == "paused" || code == "unavailable" || code == "rate_limited" ||
         code == "server_full";
}

}  // namespace

void Session::accept(Services& services, Worker& worker, Handler handler, const Arrival& arrival) {
  const auto session = std::make_shared<Session>(services, worker, handler, arrival);
  session->start();
  session->settle_in();
  session->obey(arrival.verdict);
}

Session::Session(Services& services, Worker& worker, Handler handler, const Arrival& arrival)
    : Connection(worker.loop(), arrival.descriptor, arrival.options),
      services_(services),
      worker_(&worker),
      handler_(handler),
      peer_(arrival.peer),
      owner_(owner_of_address(peer_)),
      backlog_(services.settings.limits, services.quotas, owner_),
      opened_at_(now()),
      allowance_(services.settings.limits.requests_per_s, opened_at_),
      is_http_(arrival.options.starts_as_http),
      trusts_forwarded_for_(!arrival.options.has_proxy_header && services.proxies.contains(peer_)) {
}

// ---- Who it is

void Session::obey(ConnectionCounts::Verdict verdict) {
  if (verdict == ConnectionCounts::Verdict::accept) return;
  services_.metrics.dropped("too_many_connections");
  if (verdict == ConnectionCounts::Verdict::drop) return abort();
  const std::string why = "the server takes no more connections, in all or from your address";
  is_http_ ? respond({503, why + '\n'})
           : dismiss(Error{"too_many_connections", why, retry_after_ms});
}

void Session::on_proxied(const net::Peer& client) {
  if (!is_open()) return;
  services_.connections.depart(std::exchange(peer_, client));
  set_owner(owner_of_address(peer_));
  obey(services_.connections.arrive(peer_));
}

void Session::identify(Identity identity) {
  identity_ = std::move(identity);
  set_owner(identity_.has_account ? owner_of_account(identity_.player)
                                  : owner_of_guest(identity_.player, peer_));
  check_time();
}

void Session::set_owner(Owner owner) {
  owner_ = std::move(owner);
  backlog_.on_new_owner();
  actor_->set_owner(owner_);
}

void Session::on_http_request(const net::HttpRequest& request) {
  if (trusts_forwarded_for_) {
    on_proxied(services_.proxies.client_behind(peer_, request.field("x-forwarded-for")));
    if (!is_open()) return;
  } else if (peer_.is_local() && request.fields.contains("x-forwarded-for")) {
    static std::once_flag warned;
    std::call_once(warned, [] {
      log::warn("a proxy's clients count as local, with no limits, until --trusted-proxy names it");
    });
  }
  if (const auto response = services_.website->answer(request, services_.health)) {
    return respond(*response);
  }
  upgrade_to_websocket(request);
  ping_at_ = now() + ping_interval(services_.settings.time_outs);
  check_time();
}

// ---- Requests

void Session::wake() {
  if (actor_) actor_->wake();
}

void Session::work() {
  const auto until_the_end_of_this_call = shared_from_this();
  const std::size_t unsent_before = unsent_bytes();
  step();
  if (!is_open()) return;
  if (!backlog_.recount(unsent_bytes())) return drop_slow_reader();
  if (backlog_.watch_reading(unsent_before, unsent_bytes(), now())) check_time();
  if (destination_ != nullptr && backlog_.outbox().empty() && is_open()) depart();
}

void Session::on_step_begins() {
  if (is_open() && !is_waiting_ && next_) attempt(std::exchange(next_, nullptr));
}

bool Session::takes_messages() const {
  return !is_waiting_ && !next_ && !allowance_.rest_until() && !is_finishing_ && !is_evicted_ &&
         backlog_.has_room_for_replies(unsent_bytes());
}

template <class Step>
void Session::attempt(const Step& step) {
  if (is_evicted_) return;
  try {
    step();
  } catch (const Refusal& refusal) {
    refuse(refusal);
  } catch (const std::exception& error) {
    log::error("a request from player \"{}\" failed: {}", identity_.player, error.what());
    refuse(Refusal("internal_error", "the server could not do that, and has logged why"));
  }
}

void Session::on_message(std::string_view text) {
  heard_at_ = now();
  has_just_left = false;
  request_id_.json.clear();
  allowance_.admit(text.size(), heard_at_);
  // Any web page can make a browser post lines to this port, but only after this one.
  if (text.starts_with("Host:")) {
    return dismiss(Error{"bad_request", "this port speaks JSON lines, not HTTP"});
  }
  attempt([&] {
    if (text.find_first_not_of(" \t\r") == std::string_view::npos)
      return allowance_.require_within();
    protocol::Request request = protocol::parse_request(text, request_id_);
    handler_(*this, request);
  });
}

void Session::on_oversized_message() {
  const std::size_t most = services_.settings.limits.line_bytes;
  request_id_.json.clear();
  allowance_.charge_for_size(most);
  refuse(Refusal("too_large", fmt::format("a request may have at most {} bytes", most)));
}

void Session::reply(const protocol::Message& message) {
  reply_with(protocol::write_message(message, request_id_));
}

void Session::reply_with(std::string text) {
  // While writes are stuck, no reply tells of a match, so none waits but for those before it.
  const bool may_tell = room != nullptr && services_.health.is_ready();
  deliver({nullptr, std::move(text), may_tell ? room->pending_write() : nullptr});
}

void Session::reply_after(PendingWritePtr write, const protocol::Message& message) {
  deliver({nullptr, protocol::write_message(message, request_id_), std::move(write)});
}

void Session::refuse(const Refusal& refusal) {
  services_.metrics.refused(refusal.code());
  if (std::exchange(has_just_left, false) && room == nullptr) {
    const Notice notice{"match_closed", "you left your match for another, which then refused you"};
    deliver({nullptr, protocol::write_message(notice)});
  }
  Error error{refusal.code(), refusal.what()};
  if (is_worth_retrying(error.code)) error.retry_ms = retry_after_ms;
  error.code == "paused" ? reply_after(nullptr, error) : reply(error);
  if (!allowance_.admit_refusal(now())) check_time();
}

void Session::go_on(net::Task next) {
  if (next) next_ = std::move(next);
  is_waiting_ = false;
  wake();
}

Session::Resume Session::suspend() {
  is_waiting_ = true;
  return [self = shared(), &loop = worker().loop()](net::Task next) {
    loop.post([self, next = std::move(next)] {
      if (self->is_open()) self->go_on(next);
    });
  };
}

void Session::compute(net::Task work, std::function<void(net::Duration)> next) {
  is_waiting_ = true;
  actor_->compute(std::move(work), [this, next = std::move(next)](const Computed& computed) {
    go_on([next, computed] { computed.error ? computed.error->raise() : next(computed.took); });
  });
}

void Session::wait_for(Room& busy, net::Task next) {
  is_waiting_ = true;
  next_ = std::move(next);
  busy.on_progress([weak = std::weak_ptr(shared())] {
    if (const auto self = weak.lock()) self->go_on(nullptr);
  });
}

void Session::travel(Worker& destination, net::Task next) {
  is_waiting_ = true;
  next_ = std::move(next);
  destination_ = &destination;
}

// ---- What it is sent

void Session::deliver(Letter letter) {
  if (!is_open()) return;
  if (!backlog_.add(std::move(letter), unsent_bytes())) return drop_slow_reader();
  if (backlog_.outbox().awaited() != nullptr || !is_stepping()) wake_for_letters();
}

void Session::release_letters() {
  const bool may_go_on = backlog_.outbox().release(
      [this](std::string_view head, std::string_view tail) { send(head, tail); });
  if (!may_go_on || (is_finishing_ && backlog_.outbox().empty())) return close();
  if (!backlog_.outbox().empty()) wake_for_letters();
}

void Session::wake_for_letters() {
  PendingWrite* const write = backlog_.outbox().awaited();
  if (write == nullptr) return wake();
  if (std::exchange(watched_write_, write) == write) return;
  write->then([weak = std::weak_ptr(shared())] {
    if (const auto self = weak.lock()) {
      self->watched_write_ = nullptr;
      self->wake();
    }
  });
}

void Session::drop_slow_reader() {
  backlog_.clear();
  if (!is_open()) return;
  services_.metrics.dropped("slow_reader");
  log::info("dropped player \"{}\" at {}, who was not reading", identity_.player, peer_.text());
  abort();
}

void Session::notify(const std::string& notice) {
  if (!identity_.player.empty()) send(notice);
}

// ---- Coming and going

void Session::settle_in() {
  actor_.emplace(worker().scheduler(), owner_, [this] { work(); });
  timer_ = worker().loop().make_timer([this] { check_time(); });
  number_at_worker_ = worker().add(*this);
  check_time();
}

void Session::depart() {
  worker().remove_client(number_at_worker_);
  actor_.reset();
  timer_.reset();
  const net::Descriptor descriptor = leave_loop();
  Worker& destination = *std::exchange(destination_, nullptr);
  worker_ = &destination;
  destination.loop().post([this, self = shared_from_this(), descriptor] {
    enter_loop(worker().loop(), descriptor);
    settle_in();
    go_on(nullptr);
  });
}

void Session::check_time() {
  const TimeOuts& time_outs = services_.settings.time_outs;
  const net::Time time = now();
  if (allowance_.end_rest(time)) wake();
  if (has_come(backlog_.must_read_by(), time)) drop_slow_reader();
  if (ping_at_ && *ping_at_ <= time) {
    ping();
    ping_at_ = time + ping_interval(time_outs);
  }
  if (room != nullptr) heard_at_ = time;
  const bool has_greeted = !identity_.player.empty();
  const net::Time end = has_greeted ? heard_at_ + milliseconds(time_outs.idle_ms)
                                    : opened_at_ + milliseconds(time_outs.hello_ms);
  if (time < end) {
    return timer_->set(
        *earliest({end, ping_at_, allowance_.rest_until(), backlog_.must_read_by()}));
  }
  if (!is_open()) return;
  services_.metrics.dropped(has_greeted ? "idle" : "no_hello");
  dismiss(Notice{"timeout", has_greeted ? "this connection has been silent for too long"
                                        : "no \"hello\" came in time"});
}

void Session::dismiss(const protocol::Message& why) {
  leave_room();
  backlog_.outbox().release(
      [this](std::string_view head, std::string_view tail) { send(head, tail); });
  send(protocol::write_message(why));
  close();
}

void Session::evict(const Notice& why) {
  is_evicted_ = true;
  Worker* const last_known = worker_;
  last_known->loop().post([this, self = shared_from_this(), last_known, why] {
    const bool is_travelling = worker_ != last_known || (is_open() && !actor_);
    is_travelling ? evict(why) : dismiss(why);
  });
}

// It may have stopped writing only, and still want its replies, and the turn that it completed.
void Session::on_peer_finished() {
  if (room != nullptr && room->is_busy_for(*this) && !backlog_.outbox().empty()) {
    return wait_for(*room, [this] { on_peer_finished(); });
  }
  leave_room();
  is_finishing_ = true;
  if (!services_.health.is_ready() && backlog_.outbox().awaited() != nullptr) close();
}

void Session::leave_room() {
  if (room != nullptr) room->seats().disconnect(*this);
}

void Session::on_closed() {
  leave_room();
  worker().remove_client(number_at_worker_);
  actor_.reset();
  timer_.reset();
  next_ = nullptr;
  backlog_.clear();
  services_.connections.depart(peer_);
}

}  // namespace wreckon::server
