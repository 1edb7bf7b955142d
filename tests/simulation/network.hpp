#pragma once

#include <memory>
#include <string>

#include "timeline.hpp"

namespace wreckon::simulation {

/// One TCP connection. What the client sends arrives late and in any pieces. What the server writes
/// is seen at once, so that it is checked against the disk as it is at that moment.
class Pipe : public std::enable_shared_from_this<Pipe> {
 public:
  explicit Pipe(Timeline& timeline) : timeline_(timeline) {}

  // The client's end.
  std::function<void(std::string_view)> on_bytes;
  Task on_closed;
  void send(std::string_view bytes);
  void finish_sending();
  /// While it does not read, the server can write nothing.
  void set_reading(bool is_reading);
  /// Breaks it, from either end. What is on its way is lost.
  void reset();

  /// The server's end.
  std::unique_ptr<server::net::Socket> attach(server::net::Socket::Observer& observer, int number);

 private:
  class ServerEnd;

  void tell_server_soon();
  void tell_server();
  void close_for_client();

  Timeline& timeline_;
  server::net::Socket::Observer* observer_ = nullptr;
  std::string to_server_;
  bool client_has_finished_ = false;
  bool client_reads_ = true;
  bool server_reads_ = false;
  bool server_waits_to_write_ = false;
  bool is_reset_ = false;
};

}  // namespace wreckon::simulation
