#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

// All that the server knows of time, sockets and threads. AsioLoop is the real thing, and the
// seeded simulation has its own. Each object belongs to one loop, and is used only by its tasks.
namespace wreckon::server::net {

using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;
using Task = std::function<void()>;

/// Moving a timer to a later time costs no system call, so a deadline can move every turn.
class Timer {
 public:
  virtual ~Timer() = default;

  virtual void set(Time due) = 0;
  virtual void cancel() = 0;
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

  virtual ~Socket() = default;

  /// Asks for one call of `on_bytes` or `on_end_of_input`, unless one is already due.
  virtual void read() = 0;
  /// How much was taken without waiting, or nothing if the connection has failed. If it was not
  /// all, `on_writable` follows.
  virtual std::optional<std::size_t> write(std::string_view bytes) = 0;
  virtual void finish_writing() = 0;
  /// Takes the socket out of its loop. No read may be due.
  virtual Descriptor release() = 0;
};

/// Work that may take any time, and that shares no changing data with the loop's tasks.
class Computation {
 public:
  /// On any thread. It does not throw.
  virtual void run() = 0;
  /// On the loop: `run` goes on in the background, and `on_finished` will follow.
  virtual void on_backgrounded() = 0;
  /// On the loop, with its CPU time.
  virtual void on_finished(Duration took) = 0;

 protected:
  ~Computation() = default;
};

/// Runs tasks one at a time.
class Loop {
 public:
  virtual ~Loop() = default;

  /// These two may be called from any thread.
  virtual Time now() const = 0;
  virtual void post(Task task) = 0;

  /// `on_time` may destroy the timer.
  virtual std::unique_ptr<Timer> make_timer(Task on_time) = 0;
  virtual std::unique_ptr<Socket> make_socket(Descriptor descriptor,
                                              Socket::Observer& observer) = 0;

  /// Runs the computation inside this posted task, and returns its CPU time if it was quick. If it
  /// was not, the loop has gone on without this task, which must return and touch nothing more.
  [[nodiscard]] virtual std::optional<Duration> compute(Computation& computation) = 0;
  /// For a computation that is known to be slow. It does not call `on_backgrounded`.
  virtual void compute_in_background(Computation& computation) = 0;
};

}  // namespace wreckon::server::net
