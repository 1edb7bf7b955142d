#pragma once

#include <map>
#include <mutex>

#include "platform.hpp"

namespace wreckon::store {

/// Turns the failures of a node's connections into `paused` and `resumed`, and logs their causes.
/// Any thread may use it.
class Health {
 public:
  using Source = Platform::Purpose;

  Health(const Platform& platform, const Events& events, bool is_fleet)
      : platform_(platform), events_(events), is_fleet_(is_fleet) {}

  /// A single node pauses at once, and a fleet's when the failures have lasted a second.
  void fail(Source source, const std::string& cause);
  /// Pauses at once, until `source` succeeds.
  void pause(Source source);
  void succeed(Source source);
  bool has_lasting_trouble(Source source);

 private:
  struct Trouble {
    Clock::time_point since;
    std::string cause;
  };

  Trouble& trouble_of(Source source);
  void announce_pause(const Trouble& trouble);

  const Platform& platform_;
  const Events& events_;
  const bool is_fleet_;
  std::mutex mutex_;
  std::map<Source, Trouble> troubles_;
  bool is_paused_ = false;
};

}  // namespace wreckon::store
