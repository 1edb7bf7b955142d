#include "sessions/session.hpp"

#include <cmath>
#include <utility>

#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/requests.hpp"
#include "sessions/website.hpp"
#include "status/log.hpp"

namespace wreckon::server {

using protocol::message::Error;
using protocol::message::Notice;
using std::chrono::milliseconds;

namespace {

constexpr int retry_after_ms = 1000;

// A client that is refused more often than this still gets every answer, but is read slowly.
constexpr int refusals_per_s = 250;
constexpr milliseconds rest_time{20};
constexpr double bytes_that_cost_a_request = 1024;

bool is_worth_retrying(std::string_view code) {
  return code == "paused" || code == "unavailable" || code == "rate_limited" ||
         code == "server_full";
}

}  // namespace

void Session::accept(Worker& worker, net::Descriptor descriptor, const net::Peer& peer,
                     const net::ConnectionOptions& options, bool is_within_limits) {
  const auto session = std::make_shared<Session>(worker, descriptor, peer, options);
  session->start();
  session->settle_in();
  if (is_within_limits) return;
  worker.services().metrics.dropped("too_many_connections");
  const std::string why = "the server takes no more connections, in all or from your address";
  if (options.starts_as_http) return session->respond({503, why + '\n'});
  session->dismiss(Error{"too_many_connections", why, retry_after_ms});
}

Session::Session(Worker& worker, net::Descriptor descriptor, net::Peer peer,
                 const net::ConnectionOptions& options)
    : Connection(worker.loop(), descriptor, options),
      worker_(&worker),
      peer_(std::move(peer)),
      allowance_(worker.services().settings.limits.requests_per_s, opened_at_),
      patience_(refusals_per_s, opened_at_) {}

Services& Session::services() const { return worker().services(); }

void Session::sign_in(Identity identity) {
  identity_ = std::move(identity);
  const auto self = std::static_pointer_cast<Session>(shared_from_this());
  if (const auto earlier = services().roster.sign_in(identity_.player, self)) {
    earlier->evict({"replaced", "this player has connected again"});
  }
  check_silence();
}

template <class Step>
void Session::attempt(const Step& step) {
  if (evicted_) return;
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
  heard_at_ = net::Clock::now();
  request_id_.json.clear();
  if (!allowance_.admit(heard_at_)) return refuse_for_rate(text);
  allowance_.charge(std::floor(static_cast<double>(text.size()) / bytes_that_cost_a_request));
  if (text.find_first_not_of(" \t\r") == std::string_view::npos) return;
  // Any web page can make a browser post lines to this port, but only after this one.
  if (text.starts_with("Host:")) {
    return dismiss(Error{"bad_request", "this port speaks JSON lines, not HTTP"});
  }
  attempt([&] { handle(*this, protocol::parse_request(text, request_id_)); });
}

void Session::on_oversized_message() {
  const std::size_t most = services().settings.limits.line_bytes;
  request_id_.json.clear();
  if (!allowance_.admit(net::Clock::now())) return refuse_for_rate({});
  allowance_.charge(static_cast<double>(most) / bytes_that_cost_a_request);
  refuse(Refusal("too_large", fmt::format("a request may have at most {} bytes", most)));
}

void Session::on_http_request(const net::HttpRequest& request) {
  const auto response = services().website.answer(request, services());
  if (!response) return upgrade_to_websocket(request);
  respond(*response, request.method != "HEAD");
}

void Session::reply(const protocol::Message& message) {
  reply_with(protocol::write_message(message, request_id_));
}

void Session::reply_with(std::string text) {
  if (room != nullptr) return room->send(*this, std::move(text));
  send(text);
}

void Session::refuse(const Refusal& refusal) {
  services().metrics.refused(refusal.code());
  Error error{refusal.code(), refusal.what()};
  if (is_worth_retrying(error.code)) error.retry_ms = retry_after_ms;
  reply(error);
  if (patience_.admit(net::Clock::now())) return;
  pause();
  if (!rest_timer_) rest_timer_.emplace(worker().loop(), [this] { resume(); });
  rest_timer_->set_after(rest_time);
}

void Session::refuse_for_rate(std::string_view text) {
  try {
    protocol::parse_request(text, request_id_);
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): only its id was wanted
  }
  patience_.charge(static_cast<double>(text.size()) / bytes_that_cost_a_request);
  refuse(Refusal("rate_limited", fmt::format("a connection may make {} requests a second",
                                             services().settings.limits.requests_per_s)));
}

Session::Resume Session::suspend() {
  pause();
  return [this, self = shared_from_this(), &loop = worker().loop()](net::Task step) {
    loop.post([this, self, step = std::move(step)] {
      if (!is_open()) return;
      attempt(step);
      resume();
    });
  };
}

void Session::delegate(net::Loop& loop, std::function<net::Task()> work) {
  loop.post([go_on = suspend(), work = std::move(work)] {
    net::Task next;
    try {
      next = work();
    } catch (const std::exception&) {
      next = [error = std::current_exception()] { std::rethrow_exception(error); };
    }
    // Only now, so that this thread has let go of any exception before the other takes it up.
    go_on(std::move(next));
  });
}

void Session::travel(Worker& destination, const net::Task& then) {
  if (&destination == worker_) return then();
  pause();
  const auto depart = [this, &destination] {
    worker().remove(*this);
    silence_timer_.reset();
    rest_timer_.reset();
    worker_ = &destination;
  };
  move_to(destination.loop(), depart, [this, then] {
    settle_in();
    if (is_open()) attempt(then);
    resume();
  });
}

void Session::settle_in() {
  silence_timer_.emplace(worker().loop(), [this] { check_silence(); });
  check_silence();
  worker().add(*this);
}

void Session::check_silence() {
  const TimeOuts& time_outs = services().settings.time_outs;
  const bool has_greeted = !identity_.player.empty();
  const auto now = net::Clock::now();
  if (room != nullptr) heard_at_ = now;
  const auto due = has_greeted ? heard_at_ + milliseconds(time_outs.idle_ms)
                               : opened_at_ + milliseconds(time_outs.hello_ms);
  if (now < due) return silence_timer_->set(due);
  services().metrics.dropped(has_greeted ? "idle" : "no_hello");
  dismiss(Notice{"timeout", has_greeted ? "this connection has been silent for too long"
                                        : "no \"hello\" came in time"});
}

void Session::dismiss(const protocol::Message& why) {
  leave_room();
  send(protocol::write_message(why));
  close();
}

void Session::evict(const Notice& why) {
  evicted_ = true;
  Worker* const last_known = worker_;
  last_known->loop().post([this, self = shared_from_this(), last_known, why] {
    const bool is_travelling = worker_ != last_known || (is_open() && !silence_timer_);
    if (is_travelling) return evict(why);
    dismiss(why);
  });
}

void Session::on_peer_finished() {
  if (room == nullptr || !services().health.is_ready()) return close();
  // It may have stopped writing only, and still want its replies.
  room->after_delivery([self = shared_from_this()] { self->close(); }, this);
  leave_room();
}

void Session::on_overflow() {
  services().metrics.dropped("slow_reader");
  log::info("dropped player \"{}\" at {}, who was not reading", identity_.player, peer_.address);
}

void Session::leave_room() {
  if (room != nullptr) room->disconnect(*this);
}

void Session::on_closed() {
  leave_room();
  silence_timer_.reset();
  rest_timer_.reset();
  worker().remove(*this);
  services().roster.sign_out(identity_.player, *this);
  services().roster.depart(peer_);
}

}  // namespace wreckon::server
