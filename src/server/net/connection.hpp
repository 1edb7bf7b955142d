#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/framing.hpp"
#include "net/loop.hpp"
#include "net/peer.hpp"
#include "net/tls.hpp"

namespace wreckon::server::net {

struct ConnectionOptions {
  bool starts_as_http = false;
  const Certificate* certificate = nullptr;  ///< for TLS
  std::size_t most_message_bytes = 0;
  bool has_proxy_header = false;
};

/// Messages in and out over a socket, through TLS and framing. It works only in `step`, so whoever
/// runs it decides when, and who pays. It keeps itself alive from `start` until it has closed.
class Connection : public std::enable_shared_from_this<Connection>, private Socket::Observer {
 public:
  Connection(Loop& loop, Descriptor descriptor, const ConnectionOptions& options);
  virtual ~Connection() = default;

  void start();
  /// Sends what is queued, and then closes.
  void close();
  /// Closes without sending what is queued.
  void abort();
  bool is_open() const { return state_ == State::open; }

 protected:
  /// Has `step` called soon, and not from inside this call.
  virtual void wake() = 0;
  /// Bytes have come. This one may call `step` at once.
  virtual void on_input() { wake(); }
  virtual void on_step_begins() {}
  /// The last chance to `send` in this step.
  virtual void on_step_ends() {}
  /// Whether it may be given another message now.
  virtual bool takes_messages() const = 0;
  virtual void on_message(std::string_view /*text*/) {}
  virtual void on_oversized_message() {}
  virtual void on_http_request(const HttpRequest& request) = 0;
  /// The PROXY header has named the client.
  virtual void on_proxied(const Peer& /*client*/) {}
  /// The peer will send no more, and all that it sent has been handled.
  virtual void on_peer_finished() { close(); }
  /// Comes once, at the end of a step.
  virtual void on_closed() = 0;

  /// Handles messages for a short while, and then writes all that there is to send at once.
  void step();
  bool is_stepping() const { return is_stepping_; }
  void send(std::string_view head, std::string_view tail = {});
  void respond(const HttpResponse& response);
  void upgrade_to_websocket(const HttpRequest& handshake);
  void ping();
  /// What has been sent, and the socket has not yet taken.
  std::size_t unsent_bytes() const { return output_.size() + wire_.size(); }

  /// Leaves its loop, after a step that ended with a message still in hand.
  Descriptor leave_loop();
  void enter_loop(Loop& loop, Descriptor descriptor);

 private:
  enum class State { open, closing, failed, closed };

  void on_bytes(std::string_view bytes) override;
  void on_end_of_input() override;
  void on_writable() override { wake(); }

  void decode_received();
  bool skip_proxy_header();
  bool handle_messages();
  void flush();
  void wake_unless_stepping();
  void finish();

  Loop* loop_;
  std::size_t most_message_bytes_;
  std::unique_ptr<Socket> socket_;
  std::optional<Tls> tls_;
  std::string received_;  ///< not yet decrypted
  std::string output_;    ///< framed, and not yet encrypted
  std::string wire_;      ///< ready for the socket
  std::unique_ptr<Framing> framing_;
  std::unique_ptr<Timer> closing_timer_;
  std::shared_ptr<Connection> self_;
  State state_ = State::open;
  bool awaits_proxy_header_;
  bool is_stepping_ = false;
  bool socket_ended_ = false;
  bool input_ended_ = false;  ///< and the framing has been given all of it
};

}  // namespace wreckon::server::net
