#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// All that the server uses of Asio. Each object belongs to one loop and is used on its thread.
namespace wreckon::server::net {

using Clock = std::chrono::steady_clock;
using Task = std::function<void()>;

/// The event loop of one thread.
class Loop {
 public:
  Loop();
  ~Loop();

  /// Runs until `stop`.
  void run();
  /// These two may be called from any thread.
  void stop();
  void post(Task task);
  /// Runs `task` once the events that are ready now have been handled, so that work can gather.
  void at_end_of_pass(Task task);
  void on_signals(const std::vector<int>& signals, std::function<void(int)> handle);

  struct Parts;
  Parts& parts() { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

/// Moving a timer to a later time costs no system call, so a deadline can move every turn.
class Timer {
 public:
  /// `on_time` may destroy the timer.
  Timer(Loop& loop, Task on_time);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  void set(Clock::time_point due);
  void set_after(Clock::duration delay) { set(Clock::now() + delay); }
  void cancel();
  std::optional<Clock::time_point> due() const;

 private:
  struct Parts;
  std::shared_ptr<Parts> parts_;
};

/// A connected TCP socket that is in no loop, and so may pass between threads.
struct Descriptor {
  int number = -1;
  bool ipv6 = false;
};

/// A connected TCP socket. Once it is destroyed, its observer hears nothing more.
class Socket {
 public:
  class Observer {
   public:
    virtual void on_bytes(std::string_view bytes) = 0;
    virtual void on_end_of_input() = 0;
    virtual void on_writable() = 0;

   protected:
    ~Observer() = default;
  };

  Socket(Loop& loop, Descriptor descriptor, Observer& observer);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  /// Asks for one call of `on_bytes` or `on_end_of_input`, unless one is already due.
  void read();
  /// How much was taken without waiting, or nothing if the connection has failed. If it was not
  /// all, `on_writable` follows.
  std::optional<std::size_t> write(std::string_view bytes);
  void finish_writing();
  /// Takes the socket out of its loop. No read may be due.
  Descriptor release();

 private:
  struct Parts;
  std::shared_ptr<Parts> parts_;
};

struct Peer {
  std::string address;
  bool is_local = false;
};

/// Whether only this machine could reach a listener on HOST:PORT.
bool is_loopback(const std::string& address);

class Listener {
 public:
  using Accept = std::function<void(Descriptor, Peer)>;

  /// `address` is HOST:PORT. A peer that stops answering is dropped after `dead_after`. Throws
  /// std::runtime_error if it cannot listen.
  Listener(Loop& loop, const std::string& address, std::chrono::seconds dead_after, Accept accept);
  ~Listener();

  int port() const;

 private:
  struct Parts;
  std::shared_ptr<Parts> parts_;
};

}  // namespace wreckon::server::net
