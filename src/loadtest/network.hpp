#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace wreckon::loadtest {

using Clock = std::chrono::steady_clock;

struct Target {
  std::string host;
  std::uint16_t port = 0;
  bool websocket = false;
  bool tls = false;

  bool operator==(const Target&) const = default;
};

/// Reads HOST:PORT, or a URL with tcp, tls, ws or wss.
Target read_target(const std::string& text);

class Listener {
 public:
  /// `wire_bytes` counts the framing too.
  virtual void on_message(std::string_view text, std::size_t wire_bytes) = 0;
  virtual void on_closed(const std::string& why) = 0;

 protected:
  ~Listener() = default;
};

class Link {
 public:
  virtual ~Link() = default;
  /// Messages wait until the connection is open.
  virtual void send(std::string message) = 0;
  /// The listener hears no more.
  virtual void close() = 0;
};

/// Client connections and timers, on the thread that calls `run`.
class Network {
 public:
  explicit Network(const std::filesystem::path& ca);
  ~Network();

  std::shared_ptr<Link> connect(const Target& target, Listener& listener);
  void at(Clock::time_point time, std::function<void()> task);
  /// Returns after `stop`, or throws what a listener or a task throws.
  void run();
  void stop();

 private:
  struct Contexts;
  std::unique_ptr<Contexts> contexts_;
};

}  // namespace wreckon::loadtest
