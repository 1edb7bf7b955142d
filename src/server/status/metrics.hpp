#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "wreckon/core/names.hpp"
#include "wreckon/game/match.hpp"

namespace wreckon::server {

/// The parts of a turn's work: playing it, writing its messages, and making its journal entry.
BOOST_DEFINE_ENUM_CLASS(TurnPhase, simulate, encode, save)

/// What is counted when the metrics are read.
struct Census {
  int connections = 0;
  EnumArray<game::Phase, int> matches;
  bool ready = false;
};

/// Safe from any thread.
class Metrics {
 public:
  using Seconds = std::chrono::duration<double>;

  Metrics();
  ~Metrics();

  /// From the last order or the deadline, until the turn was durable and sent.
  void turn_sent(Seconds latency);
  void turn_played(const EnumArray<TurnPhase, std::chrono::steady_clock::duration>& took);
  void committed(Seconds time, std::size_t bytes);
  void refused(const std::string& code);
  void dropped(const std::string& reason);
  void reloaded(const std::string& outcome);
  void webhook_tried(const std::string& outcome);
  void match_failed();

  /// In Prometheus's text format.
  std::string report(const Census& census);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace wreckon::server
