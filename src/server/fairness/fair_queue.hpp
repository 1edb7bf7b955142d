#pragma once

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "net/loop.hpp"

namespace wreckon::server {

/// What a FairQueue knows of each of its entries.
struct FairQueueEntry {
  net::Duration served{};  ///< whoever serves the entry adds the time, before it is queued again
  bool is_queued = false;
};

/// Gives out first the entry that has been served least (start-time fair queueing).
template <class Entry>
class FairQueue {
 public:
  bool empty() const { return heap_.empty(); }
  /// How much the entries that are always queued have been served. A new entry starts from here.
  net::Duration level() const { return level_; }

  /// For an entry that has been idle. That earns it only enough to go ahead with a usual turn.
  void limit_credit(Entry& entry) const {
    constexpr net::Duration most_credit = std::chrono::milliseconds(2);
    entry.served = std::max(entry.served, level_ - most_credit);
  }

  void push(const std::shared_ptr<Entry>& entry) {
    if (std::exchange(entry->is_queued, true)) return;
    limit_credit(*entry);
    heap_.push_back({entry->served, ++pushes_, entry});
    std::ranges::push_heap(heap_, goes_later);
  }

  std::shared_ptr<Entry> pop() {
    std::ranges::pop_heap(heap_, goes_later);
    std::shared_ptr<Entry> entry = std::move(heap_.back().entry);
    heap_.pop_back();
    entry->is_queued = false;
    level_ = std::max(level_, entry->served);
    return entry;
  }

 private:
  struct Place {
    net::Duration served;
    std::uint64_t arrival;
    std::shared_ptr<Entry> entry;
  };

  static constexpr auto goes_later = [](const Place& a, const Place& b) {
    return std::tie(a.served, a.arrival) > std::tie(b.served, b.arrival);
  };

  std::vector<Place> heap_;
  net::Duration level_{};
  std::uint64_t pushes_ = 0;
};

}  // namespace wreckon::server
