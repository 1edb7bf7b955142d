#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "net/http.hpp"

namespace wreckon::server::net {

struct NeedsMoreBytes {};
struct Oversized {};
struct Ended {};
/// A message is a view that lasts until the framing is next asked for one, or given more bytes.
using Incoming = std::variant<NeedsMoreBytes, std::string_view, HttpRequest, Oversized, Ended>;

/// Turns a stream of bytes into messages and back. It does no I/O, so it can move between threads.
/// It appends all that is to be sent to the `output` that it was made with.
class Framing {
 public:
  virtual ~Framing() = default;

  virtual void receive(std::string_view bytes) = 0;
  virtual void receive_end() {}
  virtual Incoming next() = 0;
  /// Sends one message, given in two pieces.
  virtual void send(std::string_view head, std::string_view tail) = 0;
  /// For HTTP.
  virtual void respond(const HttpResponse& /*response*/) {}
  /// For WebSocket: shows a proxy that the connection is still in use.
  virtual void ping() {}
  virtual void close() {}
};

/// The rest of a message that is too long is skipped, up to this much. Then the connection ends.
inline constexpr std::size_t most_skipped_bytes = 16 << 20;

/// A message to a line.
std::unique_ptr<Framing> make_line_framing(std::size_t most_message_bytes, std::string& output);
/// One HTTP request, and no messages.
std::unique_ptr<Framing> make_http_framing(std::size_t most_body_bytes, std::string& output);
/// Answers `handshake`, and then has a message to a frame.
std::unique_ptr<Framing> make_websocket_framing(const HttpRequest& handshake,
                                                std::size_t most_message_bytes,
                                                std::string& output);

}  // namespace wreckon::server::net
