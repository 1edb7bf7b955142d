#include "net/connection.hpp"

#include <utility>

namespace wreckon::server::net {
namespace {

// Closing with unread input resets the connection, which can destroy our last words. So the peer
// gets this long to read them and hang up.
constexpr auto closing_time = std::chrono::seconds(2);
constexpr std::size_t most_gathered_bytes = 64 << 10;

}  // namespace

Connection::Connection(Loop& loop, Descriptor descriptor, const ConnectionOptions& options)
    : loop_(&loop),
      options_(options),
      framing_(options.starts_as_http ? make_http_framing(options.most_message_bytes, output_)
                                      : make_line_framing(options.most_message_bytes, output_)) {
  socket_.emplace(loop, descriptor, static_cast<Observer&>(*this));
  if (options.certificate != nullptr) tls_.emplace(*options.certificate);
}

void Connection::start() {
  self_ = shared_from_this();
  socket_->read();
}

void Connection::on_bytes(std::string_view bytes) {
  if (!is_open()) return socket_->read();
  if (tls_) {
    std::string plain;
    input_ended_ = !tls_->decrypt(bytes, plain);
    framing_->receive(plain);
    flush_soon();  // the handshake
  } else {
    framing_->receive(bytes);
  }
  handle_messages();
}

void Connection::on_end_of_input() {
  input_ended_ = true;
  if (!is_open()) return flush_soon();
  framing_->receive_end();
  handle_messages();
}

void Connection::handle_messages() {
  handling_ = true;
  bool starved = false;
  while (is_open() && pauses_ == 0 && !starved) {
    const Incoming incoming = framing_->next();
    if (const auto* text = std::get_if<std::string_view>(&incoming)) {
      on_message(*text);
    } else if (const auto* request = std::get_if<HttpRequest>(&incoming)) {
      on_http_request(*request);
    } else if (std::holds_alternative<Oversized>(incoming)) {
      on_oversized_message();
    } else if (std::holds_alternative<Ended>(incoming)) {
      close();
    } else {
      starved = true;
    }
  }
  handling_ = false;
  if (!output_.empty()) flush_soon();
  if (!starved) return;
  if (input_ended_) return on_peer_finished();
  socket_->read();
}

void Connection::resume() {
  if (--pauses_ == 0 && !handling_ && is_open()) handle_messages();
}

void Connection::send(std::string_view head, std::string_view tail) {
  if (is_open() && output_.size() > most_gathered_bytes) flush();
  if (!is_open()) return;
  framing_->send(head, tail);
  flush_soon();
}

void Connection::respond(const HttpResponse& response, bool with_body) {
  if (is_open()) output_ += serialise(response, with_body);
  close();
}

void Connection::upgrade_to_websocket(const HttpRequest& handshake) {
  framing_ = make_websocket_framing(handshake, options_.most_message_bytes, output_);
}

void Connection::flush_soon() {
  if (std::exchange(flush_is_due_, true)) return;
  // Only `finish` lets go of `self_`, and it is never called while a flush is due.
  loop_->at_end_of_pass([this] {
    flush();
    flush_is_due_ = false;
    const bool all_said = state_ == State::closing && wire_.empty();
    if (all_said) socket_->finish_writing();
    if (state_ == State::failed || (all_said && input_ended_)) finish();
  });
}

void Connection::flush() {
  if (state_ == State::failed || state_ == State::closed) return;
  // One message may be larger than the limit, so only what was already waiting counts.
  if (wire_.size() > options_.most_queued_bytes && !output_.empty()) {
    on_overflow();
    return abort();
  }
  if (tls_) {
    tls_->encrypt(output_, wire_);
    if (state_ == State::closing) tls_->close(wire_);
  } else if (wire_.empty()) {
    wire_.swap(output_);
  } else {
    wire_ += output_;
  }
  std::string().swap(output_);
  if (wire_.empty()) return;
  const std::optional<std::size_t> written = socket_->write(wire_);
  if (!written) return abort();
  wire_.erase(0, *written);
  if (wire_.empty()) wire_.shrink_to_fit();
}

void Connection::close() {
  if (!is_open()) return;
  state_ = State::closing;
  framing_->close();
  closing_timer_.emplace(*loop_, [this] { abort(); });
  closing_timer_->set_after(closing_time);
  if (!input_ended_) socket_->read();
  flush_soon();
}

void Connection::abort() {
  if (state_ == State::closed) return;
  state_ = State::failed;
  flush_soon();
}

void Connection::finish() {
  state_ = State::closed;
  socket_.reset();
  closing_timer_.reset();
  const auto until_the_end_of_this_call = std::move(self_);
  on_closed();
}

void Connection::move_to(Loop& loop, Task departing, Task arrived) {
  loop_->at_end_of_pass([this, self = shared_from_this(), &loop, departing = std::move(departing),
                         arrived = std::move(arrived)] {
    if (!is_open()) return;
    if (flush_is_due_) return move_to(loop, departing, arrived);
    const Descriptor descriptor = socket_->release();
    socket_.reset();
    loop_ = &loop;
    departing();
    loop.post([this, descriptor, arrived] {
      socket_.emplace(*loop_, descriptor, static_cast<Observer&>(*this));
      if (!wire_.empty()) flush_soon();
      arrived();
    });
  });
}

}  // namespace wreckon::server::net
