#include "batch.hpp"

#include <atomic>
#include <future>
#include <map>
#include <mutex>

namespace wreckon::cli::simulate {

void play_in_order(int count, int threads, const std::function<PlayedMatch(int)>& play,
                   const std::function<void(const PlayedMatch&)>& take) {
  std::atomic<int> started = 0;
  std::mutex mutex;
  std::map<int, PlayedMatch> early;
  int taken = 0;

  const auto work = [&] {
    try {
      for (int i = started++; i < count; i = started++) {
        PlayedMatch match = play(i);
        const std::scoped_lock lock(mutex);
        early.emplace(i, std::move(match));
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

}  // namespace wreckon::cli::simulate
