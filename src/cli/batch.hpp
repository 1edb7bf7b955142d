#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <vector>

namespace wreckon::cli {

/// Calls `play` for each index below `count`, on several threads, and gives the results to `take`
/// one at a time, in order of index. An exception from either stops the rest, and is thrown on.
template <class Play, class Take>
void play_in_order(int count, int threads, const Play& play, const Take& take) {
  std::atomic<int> started = 0;
  std::mutex mutex;
  std::map<int, decltype(play(0))> early;
  int taken = 0;

  const auto work = [&] {
    try {
      for (int i = started++; i < count; i = started++) {
        auto played = play(i);
        const std::scoped_lock lock(mutex);
        early.emplace(i, std::move(played));
        for (; early.contains(taken); ++taken) take(early.extract(taken).mapped());
      }
    } catch (...) {
      started = count;
      throw;
    }
  };

  const int busy_threads = std::min(threads, count);
  if (busy_threads == 1) return work();
  // This thread only waits. Its heap holds the map and the catalogue, and what it allocated in the
  // gaps between them would share their cache lines, which every other thread reads.
  std::vector<std::future<void>> workers(busy_threads);
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

}  // namespace wreckon::cli
