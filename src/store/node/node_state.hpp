#pragma once

#include <atomic>
#include <unordered_set>

#include "node/health.hpp"
#include "node/locked.hpp"
#include "node/roster.hpp"

namespace wreckon::store {

/// Work that any thread leaves for one runner.
template <class Item>
class Inbox {
 public:
  explicit Inbox(StepRunner& runner) : runner_(runner) {}

  void push(Item item) {
    std::unique_lock lock(mutex_);
    items_.push_back(std::move(item));
    if (items_.size() > 1) return;
    lock.unlock();
    runner_.wake();
  }

  std::vector<Item> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(items_, {});
  }

 private:
  StepRunner& runner_;
  std::mutex mutex_;
  std::vector<Item> items_;
};

/// What a node's runners share.
struct NodeState {
  /// The journal's own clock, which runs on from a time that was read from the database.
  std::int64_t journal_time_s() const {
    return floor<std::chrono::seconds>(platform.now() - clock_zero.load()).count();
  }
  void set_journal_time(std::int64_t time_s) {
    clock_zero = platform.now() - std::chrono::seconds(time_s);
  }

  void place_orphans(Database& database) const {
    share_out_orphans(database, [this] { return roster->take_lightest(); });
  }

  Platform& platform;
  const bool is_fleet;
  const Retention retention;
  Events events;
  Locked<Roster> roster{platform.process_name()};
  Locked<Health> health{platform, events, is_fleet};
  Locked<std::unordered_set<std::string>> adopted{};  ///< the matches that the server has
  std::atomic<Clock::time_point> clock_zero{platform.now()};
  std::atomic<bool> needs_sweep = false;  ///< a match has closed or reported since the last
};

}  // namespace wreckon::store
