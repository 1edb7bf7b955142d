#pragma once

#include <atomic>
#include <unordered_set>

#include "node/health.hpp"
#include "node/roster.hpp"
#include "tables/matches.hpp"

namespace wreckon::store {

/// The matches that the server has been given, and still has. Any thread may use it.
class AdoptedSet {
 public:
  void insert(const std::string& match) {
    const std::lock_guard lock(mutex_);
    matches_.insert(match);
  }
  void erase(const std::string& match) {
    const std::lock_guard lock(mutex_);
    matches_.erase(match);
  }
  bool contains(const std::string& match) const {
    const std::lock_guard lock(mutex_);
    return matches_.contains(match);
  }
  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return matches_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::string> matches_;
};

/// What a node's workers share.
struct NodeState {
  /// The journal's own clock, which runs on from the last time that was read from the database.
  std::int64_t journal_time_s() const {
    return floor<std::chrono::seconds>(platform.now() - clock_zero.load()).count();
  }
  void set_journal_time(std::int64_t time_s) {
    clock_zero = platform.now() - std::chrono::seconds(time_s);
  }

  void place_orphans(Database& database) {
    share_out_orphans(database, [this] { return roster.take_lightest(); });
  }

  Platform& platform;
  const bool is_fleet;
  const Retention retention;
  Events events;
  Roster roster{platform.process_name()};
  Health health{platform, events, is_fleet};
  AdoptedSet adopted;
  std::atomic<Clock::time_point> clock_zero{platform.now()};
  std::atomic<bool> has_closed_matches = false;  ///< since the last sweep
};

}  // namespace wreckon::store
