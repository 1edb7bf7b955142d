#pragma once

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>

#include "notify.hpp"
#include "platform.hpp"

namespace wreckon::store {

/// Turns the failures of a node's connections into `paused` and `resumed`, and logs their causes.
class Health {
 public:
  Health(const Platform& platform, const Events& events, bool is_fleet)
      : platform_(platform), events_(events), is_fleet_(is_fleet) {}

  /// A single node pauses at once, and a fleet's when the failures have lasted a second.
  void fail(Purpose source, const std::string& cause) {
    const auto is_same = [&](const auto& trouble) { return trouble.second.cause == cause; };
    if (is_fleet_ && std::ranges::none_of(troubles_, is_same)) spdlog::warn("{}", cause);
    trouble_of(source).cause = cause;
    if (!is_fleet_ || has_failed_for(source, std::chrono::seconds(1))) pause(source);
  }

  /// Until `source` succeeds.
  void pause(Purpose source) {
    const std::string& cause = trouble_of(source).cause;
    if (std::exchange(is_paused_, true)) return;
    // PostgreSQL's own words name hosts and users, which players must not see.
    notify(events_.paused, is_fleet_ ? "the fleet's database cannot be reached"
                                     : "the journal cannot be written: " + cause);
  }

  void succeed(Purpose source) {
    troubles_.erase(source);
    if (troubles_.empty() && std::exchange(is_paused_, false)) notify(events_.resumed);
  }

  bool has_failed_for(Purpose source, Clock::duration time) const {
    return troubles_.contains(source) && platform_.now() - troubles_.at(source).since >= time;
  }

 private:
  struct Trouble {
    Clock::time_point since;
    std::string cause;
  };

  Trouble& trouble_of(Purpose source) {
    return troubles_.try_emplace(source, Trouble{platform_.now()}).first->second;
  }

  const Platform& platform_;
  const Events& events_;
  const bool is_fleet_;
  std::map<Purpose, Trouble> troubles_;
  bool is_paused_ = false;
};

}  // namespace wreckon::store
