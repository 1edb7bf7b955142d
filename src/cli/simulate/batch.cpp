#include "batch.hpp"

#include <atomic>
#include <future>
#include <map>
#include <mutex>

namespace wreckon::cli::simulate {

void play_in_order(int count, int threads, const std::function<game::Match(int)>& play,
                   const std::function<void(const game::Match&)>& take) {
  std::atomic<int> started = 0;
  std::mutex mutex;
  std::map<int, game::Match> early;
  int taken = 0;

  const auto work = [&] {
    try {
      for (int i = started++; i < count; i = started++) {
        game::Match match = play(i);
        const std::scoped_lock lock(mutex);
        early.emplace(i, std::move(match));
        for (; early.contains(taken); ++taken) take(early.extract(taken).mapped());
      }
    } catch (...) {
      started = count;
      throw;
    }
  };

  std::vector<std::future<void>> workers(std::min(threads, count) - 1);
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  work();
  for (auto& worker : workers) worker.get();
}

}  // namespace wreckon::cli::simulate
