#include "net/connection.hpp"

#include <utility>

#include "net/proxies.hpp"

namespace wreckon::server::net {
namespace {

// Closing with unread input resets the connection, which can destroy our last words. So the peer
// gets this long to read them and hang up.
constexpr auto closing_time = std::chrono::seconds(2);
// Enough for a few requests to share one write.
constexpr auto step_time = std::chrono::microseconds(200);

void free_memory(std::string& text) { std::string().swap(text); }

}  // namespace

Connection::Connection(Loop& loop, Descriptor descriptor, const ConnectionOptions& options)
    : loop_(&loop),
      most_message_bytes_(options.most_message_bytes),
      socket_(loop.make_socket(descriptor, *this)),
      framing_(options.starts_as_http ? make_http_framing(most_message_bytes_, output_)
                                      : make_line_framing(most_message_bytes_, output_)),
      awaits_proxy_header_(options.has_proxy_header) {
  if (options.certificate != nullptr) tls_.emplace(*options.certificate);
}

void Connection::start() {
  self_ = shared_from_this();
  socket_->read();
}

void Connection::on_bytes(std::string_view bytes) {
  if (tls_ || awaits_proxy_header_) {
    received_ += bytes;
  } else if (is_open()) {
    framing_->receive(bytes);
  }
  on_input();
}

void Connection::on_end_of_input() {
  socket_ended_ = true;
  wake();
}

void Connection::step() {
  if (state_ == State::closed) return;
  is_stepping_ = true;
  on_step_begins();
  decode_received();
  const bool may_have_more = handle_messages();
  on_step_ends();
  flush();
  is_stepping_ = false;
  if (may_have_more && is_open() && takes_messages()) wake();
  if (state_ == State::closing) {
    // Last words wait for the end of the handshake, unless that can never come.
    const bool all_said = wire_.empty() && (output_.empty() || input_ended_);
    if (all_said) socket_->finish_writing();
    if (all_said && input_ended_) return finish();
    if (!input_ended_) socket_->read();
  }
  if (state_ == State::failed) finish();
}

void Connection::decode_received() {
  if (input_ended_) return;
  bool has_ended = socket_ended_;
  if (!received_.empty() && skip_proxy_header()) {
    std::string plain;
    if (tls_ && !tls_->decrypt(received_, plain)) has_ended = true;
    if (is_open()) framing_->receive(tls_ ? plain : received_);
    free_memory(received_);
  }
  if (has_ended && is_open()) framing_->receive_end();
  input_ended_ = has_ended;
}

bool Connection::skip_proxy_header() {
  if (!awaits_proxy_header_) return true;
  const ProxyHeader header = read_proxy_header(received_);
  if (header.status == ProxyHeader::Status::invalid) abort();
  if (header.status != ProxyHeader::Status::complete) return false;
  awaits_proxy_header_ = false;
  received_.erase(0, header.size);
  if (header.client) on_proxied(*header.client);
  return true;
}

/// False once the input has run out.
bool Connection::handle_messages() {
  const Time until = loop_->now() + step_time;
  while (is_open() && takes_messages()) {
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
      input_ended_ ? on_peer_finished() : socket_->read();
      return false;
    }
    if (loop_->now() > until) break;
  }
  return true;
}

void Connection::send(std::string_view head, std::string_view tail) {
  if (!is_open()) return;
  framing_->send(head, tail);
  wake_unless_stepping();
}

void Connection::respond(const HttpResponse& response) {
  if (is_open()) framing_->respond(response);
  close();
}

void Connection::upgrade_to_websocket(const HttpRequest& handshake) {
  framing_ = make_websocket_framing(handshake, most_message_bytes_, output_);
}

void Connection::ping() {
  if (!is_open()) return;
  framing_->ping();
  wake_unless_stepping();
}

void Connection::flush() {
  if (state_ == State::failed) return;
  if (tls_ && !tls_->is_established()) {
    tls_->encrypt({}, wire_);
  } else if (tls_) {
    tls_->encrypt(output_, wire_);
    if (state_ == State::closing) tls_->close(wire_);
    free_memory(output_);
  } else {
    wire_.empty() ? wire_.swap(output_) : void(wire_ += output_);
    free_memory(output_);
  }
  if (wire_.empty()) return;
  const std::optional<std::size_t> written = socket_->write(wire_);
  if (!written) return abort();
  wire_.erase(0, *written);
  if (wire_.size() < wire_.capacity() / 4) wire_.shrink_to_fit();
}

void Connection::close() {
  if (!is_open()) return;
  state_ = State::closing;
  framing_->close();
  closing_timer_ = loop_->make_timer([this] { abort(); });
  closing_timer_->set(loop_->now() + closing_time);
  wake_unless_stepping();
}

void Connection::abort() {
  if (state_ == State::closed) return;
  state_ = State::failed;
  free_memory(output_);
  free_memory(wire_);
  wake_unless_stepping();
}

void Connection::wake_unless_stepping() {
  if (!is_stepping_) wake();
}

void Connection::finish() {
  state_ = State::closed;
  socket_.reset();
  closing_timer_.reset();
  const auto until_the_end_of_this_call = std::move(self_);
  on_closed();
}

Descriptor Connection::leave_loop() {
  const Descriptor descriptor = socket_->release();
  socket_.reset();
  return descriptor;
}

void Connection::enter_loop(Loop& loop, Descriptor descriptor) {
  loop_ = &loop;
  socket_ = loop.make_socket(descriptor, *this);
}

}  // namespace wreckon::server::net
