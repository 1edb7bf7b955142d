#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "wreckon/store/options.hpp"

struct __natsConnection;
struct __natsSubscription;

namespace wreckon::store::nats {

/// NATS did not answer, or not yet with a leader. The request may or may not have taken effect.
class Unreachable : public std::runtime_error {
 public:
  explicit Unreachable(const std::string& why)
      : std::runtime_error("NATS is unreachable: " + why) {}
};

struct Request {
  std::string subject;
  std::string body;
};

/// Calls its handler, on a thread of the NATS client's, until it is destroyed.
class Subscription {
 public:
  /// The body is empty if nobody was there to answer a request.
  using Handler = std::function<void(std::string_view subject, std::string_view body)>;

  Subscription(__natsConnection* connection, const std::string& subject, Handler handler);
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription();

 private:
  struct Receiver;
  Receiver* receiver_;  // the client frees it after its last call
  __natsSubscription* subscription_ = nullptr;
};

/// A connection that finds another server by itself, for ever. Any thread may use it.
class Connection {
 public:
  explicit Connection(NatsOptions options);

  std::unique_ptr<Subscription> subscribe(const std::string& subject,
                                          Subscription::Handler handler);
  /// At most once: it is dropped while there is no server.
  void publish(const std::string& subject, std::string_view body);
  /// Sends many without waiting for each, and returns their replies in order. Throws Unreachable.
  std::vector<std::string> request(std::span<const Request> requests);

  /// The most that one message should carry, which leaves room for base64 and headers.
  std::size_t piece_bytes() const { return piece_bytes_; }

 private:
  struct Call {
    std::span<std::string> replies;
    std::size_t answered = 0;
    bool nobody_there = false;
    std::condition_variable progress;
  };

  void request_at_once(std::span<const Request> requests, std::span<std::string> replies);
  void send(const Request& request, const std::string& reply_to);
  void take_reply(std::string_view subject, std::string_view body);
  bool is_connected() const;

  const NatsOptions options_;  ///< the client points into it
  std::unique_ptr<__natsConnection, void (*)(__natsConnection*)> connection_;
  std::size_t piece_bytes_;
  std::string inbox_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Call*> calls_;
  std::uint64_t next_call_ = 0;
  std::unique_ptr<Subscription> replies_;
};

/// Random, and fit to be part of a subject.
std::string unique_name();

}  // namespace wreckon::store::nats
