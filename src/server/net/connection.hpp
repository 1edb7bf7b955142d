#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/framing.hpp"
#include "net/loop.hpp"
#include "net/tls.hpp"

namespace wreckon::server::net {

struct ConnectionOptions {
  bool starts_as_http = false;
  const Certificate* certificate = nullptr;  ///< for TLS
  std::size_t most_message_bytes = 0;
  std::size_t most_queued_bytes = 0;
};

/// Messages in and out over a socket, through TLS and framing. What is sent during one pass of the
/// loop goes out in one write. It keeps itself alive from `start` until it has closed.
class Connection : public std::enable_shared_from_this<Connection>, private Socket::Observer {
 public:
  Connection(Loop& loop, Descriptor descriptor, const ConnectionOptions& options);
  virtual ~Connection() = default;

  void start();
  void send(std::string_view head, std::string_view tail = {});
  /// Writes now what would otherwise wait for the end of the pass.
  void flush();
  /// Sends what is queued, and then closes.
  void close();
  /// Closes without sending what is queued.
  void abort();
  bool is_open() const { return state_ == State::open; }

 protected:
  virtual void on_message(std::string_view text) = 0;
  virtual void on_oversized_message() = 0;
  virtual void on_http_request(const HttpRequest& request) = 0;
  /// The peer will send no more, and all that it sent has been handled.
  virtual void on_peer_finished() { close(); }
  virtual void on_overflow() {}
  /// Comes once, and never from inside `send` or `close`.
  virtual void on_closed() = 0;

  /// No message is handled until there has been a `resume` for each `pause`.
  void pause() { ++pauses_; }
  void resume();
  void respond(const HttpResponse& response, bool with_body = true);
  void upgrade_to_websocket(const HttpRequest& handshake);
  /// While paused, from inside a message's handling or after it. `departing` runs on this loop and
  /// `arrived` on the other; neither does if the connection closes first.
  void move_to(Loop& loop, Task departing, Task arrived);

 private:
  enum class State { open, closing, failed, closed };

  void on_bytes(std::string_view bytes) override;
  void on_end_of_input() override;
  void on_writable() override { flush_soon(); }

  void handle_messages();
  void flush_soon();
  void finish();

  Loop* loop_;
  ConnectionOptions options_;
  std::optional<Socket> socket_;
  std::optional<Tls> tls_;
  std::string output_;  ///< framed, and not yet encrypted
  std::string wire_;    ///< ready for the socket
  std::unique_ptr<Framing> framing_;
  std::optional<Timer> closing_timer_;
  std::shared_ptr<Connection> self_;
  State state_ = State::open;
  int pauses_ = 0;
  bool handling_ = false;
  bool flush_is_due_ = false;
  bool input_ended_ = false;
};

}  // namespace wreckon::server::net
