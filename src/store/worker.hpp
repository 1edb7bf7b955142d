#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace wreckon::store {

using Clock = std::chrono::steady_clock;

/// A thread that runs tasks in the order in which they were posted.
class Worker {
 public:
  using Task = std::function<void()>;

  struct Duties {
    Task after_tasks;  ///< each time that it has run all that was waiting
    Task tick;         ///< at the start, and then at every interval
    Clock::duration interval = std::chrono::hours(1);
  };

  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  /// `name` is what `top` and debuggers show.
  void start(const char* name, Duties duties);
  void post(Task task);
  /// Runs what is waiting, and ends the thread. Later tasks never run.
  void stop();
  /// Waits, and returns false at once if the worker is told to stop.
  bool rest(Clock::duration time);

 private:
  void run(const Duties& duties);

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable stopped_;
  std::vector<Task> tasks_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace wreckon::store
